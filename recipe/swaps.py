"""Put other names into labelled posts, so that the context is learned and not the name."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from namedrop.catalog.kinds import WORK_KINDS
from namedrop.labels.example import Example
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens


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
