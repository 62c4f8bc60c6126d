"""Put other names into labelled posts, so that the context is learned and not the name."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from babel import Locale

from namedrop.catalog.kinds import WORK_KINDS
from namedrop.labels.example import Example
from namedrop.text.span import NAME_TYPES, Span
from namedrop.text.tokens import Tokens
from recipe.corpora.labelled import CORPORA, with_open_types
from recipe.corpora.splits import language_of, read_split
from recipe.corpora.tagged import TAGGED

_IN_LATIN_LETTERS = ("hi-en", "ta")
_WHOLE_WORD_LABELS = ("darwish", "nemo", "thainer")
"""Their names hold prefixes or titles."""


@cache
def names_in_language(data: Path, language: str) -> dict[str, list[str]]:
    """Return, by open type, the names in a language's training posts, with its names for countries."""
    names: dict[str, set[str]] = {name: set() for name in NAME_TYPES}
    for corpus in (*CORPORA, *TAGGED):
        is_clean = corpus in TAGGED or (language != "en" and corpus not in _WHOLE_WORD_LABELS)
        if language_of(corpus) == language and is_clean:
            for example in map(with_open_types, read_split(data, corpus, "train")):
                example = with_capitals(example) if corpus.startswith("multiconer") else example
                for span in example.spans:
                    if span.type in names and not {*"@#_"} & {*(name := example.text[span.start : span.end])}:
                        names[span.type].add(name)
    territories = Locale("en" if language in _IN_LATIN_LETTERS else language).territories
    names["LOCATION"] |= {name for code, name in territories.items() if code.isalpha() and "(" not in name}
    return {name: sorted(own) for name, own in names.items() if own}


def with_capitals(example: Example) -> Example:
    """Give a lower-case sentence the capitals that its start and its names would have."""
    text = example.text[:1].upper() + example.text[1:]
    for start, end, *_ in example.spans:
        name = text[start:end]
        text = text[:start] + (name.upper() if len(name) <= 3 else name.title()) + text[end:]
    return replace(example, text=text) if len(text) == len(example.text) else example


def native_names(posts: Sequence[Example], rng: random.Random) -> dict[str, list[str]]:
    """By type, the names in some posts. Titles are shared between kinds, and some are runs of ordinary words."""
    names: dict[str, list[str]] = {}
    for post in posts:
        for span in post.spans:
            names.setdefault(span.type, []).append(post.text[span.start : span.end])
    titles = [name for kind in WORK_KINDS for name in names.get(kind, ())]
    plain = [Tokens(post.text) for post in posts if not post.spans]
    for tokens in rng.choices(plain, k=len(titles)) if plain else ():
        first = rng.randrange(len(tokens.words))
        words = tokens.words[first : first + rng.randint(2, 5)]
        if all(map(str.isalpha, words)) and 2 < sum(map(len, words)) < 16:
            titles.append(tokens.text[slice(*tokens.span(first, first + len(words)))].capitalize())
    return names | {kind: titles for kind in WORK_KINDS if titles}


def with_swapped_names(example: Example, names: Mapping[str, Sequence[str]], rng: random.Random) -> Example:
    """Replace each span whose type has names, in the case and spacing that the post used."""
    text, spans, read = "", [], 0
    shifts = []
    for span in sorted(example.spans):
        text += example.text[read : span.start]
        surface = example.text[span.start : span.end]
        read = span.end
        if span.type in names and not text.endswith("@") and not surface.startswith("@"):
            is_joined = surface.startswith("#") or "#" in text.rsplit(" ", 1)[-1]
            name = rng.choice(names[span.type])
            name = "".join(filter(str.isalnum, name)) or name if is_joined else name
            name = (
                name.lower() if surface.islower() else name.upper() if surface.isupper() and len(surface) > 4 else name
            )
            surface = "#" * surface.startswith("#") + name
        spans.append(Span(len(text), len(text) + len(surface), span.type))
        text += surface
        shifts.append((read, len(text) - read))

    def moved(offset: int) -> int:
        return offset + next((shift for after, shift in reversed(shifts) if after <= offset), 0)

    unlabelled = tuple((moved(start), moved(end)) for start, end in example.unlabelled)
    return replace(example, text=text + example.text[read:], spans=tuple(spans), unlabelled=unlabelled)
