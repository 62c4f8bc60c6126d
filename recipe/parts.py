"""False hits made from labelled names: a part of a longer name, as "Mexico" is of New Mexico, is no mention."""

import random
from collections.abc import Iterable, Iterator

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.companies import DESCRIPTORS
from namedrop.catalog.entry import Entry
from namedrop.catalog.kinds import WORK_KINDS
from namedrop.labels.example import Example
from namedrop.models.base import Query
from namedrop.text.fold import fold
from namedrop.text.span import Span
from namedrop.text.usage import usage
from recipe.listed import Judged

# A brand is named in its products, so a part of an organization's name is tried only as other kinds.
_KINDS = {"PERSON": ("person", "person", "place", "brand"), "LOCATION": ("place", "place", "person", "film")}
_OTHER_KINDS = ("film", "film", "tv", "game", "book", "song", "person")
_HASHTAG_SHARE = 0.25
_COMMONEST_ZIPF = 5.3
_WEIGHT = 0.5


def parts_of_names(examples: Iterable[Example], rng: random.Random) -> Iterator[Judged]:
    """Yield posts whose only candidate is the first or last word of a labelled name of two or three."""
    names = [(example, span) for example in examples for span in example.spans if _is_usable(example, span)]
    given = [each.text[span.start : span.end].split()[0].title() for each, span in names if span.type == "PERSON"]
    for example, span in names:
        words = example.text[span.start : span.end].split()
        kind = rng.choice(_KINDS.get(span.type, _OTHER_KINDS))
        # The start of a place's name often stands for it.
        position = -1 if span.type == "LOCATION" else rng.choice((0, -1))
        part = words[position]
        if usage(fold(part)).lower_zipf > _COMMONEST_ZIPF or (kind in WORK_KINDS and len(part) < 4):
            continue
        is_hashtag = rng.random() < _HASHTAG_SHARE and not example.text[: span.start].endswith("#")
        written = "#" + "".join(words) if is_hashtag else " ".join(words)
        text = example.text[: span.start] + written + example.text[span.end :]
        other = rng.choice(given or ["Ann"])
        name = (
            (f"{other} {part.title()}" if position else f"{part.title()} {other}son")
            if kind == "person"
            else part.title()
        )
        if fold(name) == fold(written):
            continue
        aliases = (part.title(),) if kind == "person" and rng.random() < 0.4 else ()
        yield from _false_hits(text, span.start, span.start + len(written), Entry(name, type=kind, aliases=aliases))


def rival_organizations(examples: Iterable[Example], rng: random.Random) -> Iterator[Judged]:
    """Yield posts that name one organization where the list has another with the same first word."""
    names = [
        (example.text, span, words)
        for example in examples
        for span in example.spans
        if span.type == "ORGANIZATION" and len(words := example.text[span.start : span.end].split()) == 2
        if all(map(str.istitle, words)) and fold(words[1]) not in DESCRIPTORS
    ]
    for text, span, (first, last) in names:
        if (other := rng.choice(names)[2][1]) != last:
            entry = Entry(f"{first} {other}", type=rng.choice(("brand", "team")), aliases=rng.choice(((), (first,))))
            yield from _false_hits(text, span.start, span.end, entry)


def _false_hits(text: str, start: int, end: int, entry: Entry) -> Iterator[Judged]:
    matcher = Catalog([entry]).matcher()
    for tokens, candidates in matcher.candidates([text]).values():
        inside = [start <= each.start and each.end <= end for each in candidates]
        truths = [False if is_inside else None for is_inside in inside]
        query = Query(tokens, candidates, None, matcher)
        yield Judged("parts of names", query, truths, [_WEIGHT * is_inside for is_inside in inside])


def _is_usable(example: Example, span: Span) -> bool:
    words = example.text[span.start : span.end].split()
    is_titled = span.type == "PERSON" and bool(words) and usage(fold(words[0])).lower_share > 0.4  # "President Vance"
    return len(words) in (2, 3) and all(map(str.isalpha, words)) and words[0].lower() != "the" and not is_titled
