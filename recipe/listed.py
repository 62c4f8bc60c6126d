"""The training lists' labelled hits as queries, under the several ways in which users give a list."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from namedrop.catalog.candidate import Candidate
from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry
from namedrop.catalog.kinds import ANY_NAME, WORK_KINDS, is_term
from namedrop.catalog.matcher import Matcher
from namedrop.catalog.own_columns import tickers
from namedrop.models.base import Query
from namedrop.text.fold import fold_words
from namedrop.text.usage import phrase_zipf
from recipe.corpora.field import LabelledHit, NameList, read_lists
from recipe.corpora.overlap import letters
from recipe.corpora.splits import reserved_posts
from recipe.corpora.streams import texts_by_reference
from recipe.corpora.unlabelled import rough_year
from recipe.mentions import Sources

_FEW_ENTRIES = 4
_LOWER_CASE_SHARE = 0.06
_LOWER_NAME_SHARE = 0.3
_DISTINCTIVE_ZIPF = 1.6
_SURE_ZIPF = -3
_SURE_SHARE = 0.6
_DATED_SHARE = 0.5
_OTHER_KIND = "thing"


class Judged(NamedTuple):
    """A post's candidates, each with its verdict if it has one, and with how many hits it stands for."""

    source: str
    query: Query
    truths: Sequence[bool | None]
    weights: Sequence[float]


class _Way(NamedTuple):
    entries: Sequence[Entry]
    kind: str
    share: float
    """Of the list's posts, how many are read this way."""


def judged_lists(sources: Sources, *, held_out: bool) -> Iterator[Judged]:
    """Yield each labelled post with the list as it was typed, and some posts with the list given another way.

    The posts that are `held_out` fit the decision stage, and the others teach the network.
    """
    data, seed = sources.data, sources.plan.seed
    lists = read_lists("train")
    lists = sorted(lists, key=lambda each: bool(each.catalog))[: sources.plan.scaled(len(lists))]
    texts, reserved = texts_by_reference(data), reserved_posts(data)
    held = {hit.reference for each in lists for hit in each.labelled_hits() if _is_held_out(each, hit)}
    for each in lists:
        rng = random.Random(f"{seed}/{each.name}")
        hits: dict[str, list[LabelledHit]] = defaultdict(list)
        for hit in each.labelled_hits():
            if (hit.reference in held) == held_out and letters(texts[hit.reference]) not in reserved:
                hits[hit.reference].append(hit)
        for entries, kind, share in _ways(each, data, rng):
            names = {entry.name.lower() for entry in entries}
            references = [
                reference
                for reference, own in hits.items()
                if any(hit.entry.lower() in names for hit in own) and rng.random() < share
            ]
            own = references.copy()
            posts = [(_recased(texts[reference], rng), hits[reference]) for reference in references]
            if each.catalog and share == 1:
                swaps = [_with_other_name(texts[reference], hits[reference], entries, rng) for reference in references]
                references += [reference for reference, swap in zip(references, swaps, strict=True) if swap]
                posts += filter(None, swaps)
            if held_out and share == 1:
                sure = [_beyond_chance(texts[reference], hits[reference], entries, each, rng) for reference in own]
                references += [reference for reference, post in zip(own, sure, strict=True) if post]
                posts += filter(None, sure)
            matcher = Catalog(entries, type=kind).matcher()
            for position, (tokens, candidates) in matcher.candidates([text for text, _ in posts]).items():
                found = [_hit_of(candidate, posts[position][1], matcher) for candidate in candidates]
                if any(found):
                    year = rough_year(references[position]) if rng.random() < _DATED_SHARE else None
                    truths = [hit.is_true if hit else None for hit in found]
                    weights = [hit.weight if hit else 0.0 for hit in found]
                    yield Judged(each.name, Query(tokens, candidates, year, matcher), truths, weights)


def _with_other_name(
    text: str, hits: Sequence[LabelledHit], entries: Sequence[Entry], rng: random.Random
) -> tuple[str, list[LabelledHit]] | None:
    """Put another of a catalog's distinctive names in place of a true hit: the posts name few of them."""
    hit = rng.choice(hits)
    names = (entry.name for entry in rng.sample(entries, 10))
    name = next((name for name in names if phrase_zipf(fold_words(name) or ["a"]) < _DISTINCTIVE_ZIPF), None)
    if not (hit.is_true and name and text[hit.start : hit.end].lower() == hit.entry.lower()):
        return None
    written = name.lower() if text[hit.start : hit.end].islower() or rng.random() < _LOWER_NAME_SHARE else name
    if text[: hit.start].endswith(("#", "@", "$")):
        written = "".join(filter(str.isalnum, written))
    return _replaced(text, hit, written, name)


def _beyond_chance(
    text: str, hits: Sequence[LabelledHit], entries: Sequence[Entry], names: NameList, rng: random.Random
) -> tuple[str, list[LabelledHit]] | None:
    """Put a cashtag, or a long and rare title, where a plain word stood. These are mentions in any such place."""
    hit, entry = rng.choice(hits), rng.choice(entries)
    if not text[hit.start : hit.end].islower() or text[: hit.start][-1:].strip() or rng.random() > _SURE_SHARE:
        return None
    if symbols := [symbol for symbol in tickers(entry) if symbol.isalpha()]:
        return _replaced(text, hit, symbols[0].upper(), entry.name, sign="$")
    if names.kind in WORK_KINDS and phrase_zipf(fold_words(entry.name) or ["a"]) < _SURE_ZIPF:
        return _replaced(text, hit, rng.choice((entry.name, entry.name.lower())), entry.name)
    return None


def _replaced(text: str, hit: LabelledHit, written: str, name: str, sign: str = "") -> tuple[str, list[LabelledHit]]:
    start = hit.start + len(sign)
    moved = LabelledHit(hit.reference, start, start + len(written), name, True, min(hit.weight, 1))
    return text[: hit.start] + sign + written + text[hit.end :], [moved]


def _is_held_out(names: NameList, hit: LabelledHit) -> bool:
    """Hold out a fifth of the entries, which the network then meets as new, and some posts of the others.

    Plain terms are no names, so the network learns none of them.
    """
    is_new = crc32(hit.entry.lower().encode()) % 10 < 2 or is_term(names.kind)
    return hit.weight > 0 and (is_new or crc32(hit.reference.encode()) % 10 < 2)


def _ways(names: NameList, data: Path, rng: random.Random) -> Iterator[_Way]:
    entries = names.typed_entries(data)
    bare = [replace(entry, meta={}, year=None) for entry in entries]
    if names.catalog:
        yield from (_Way(entries, names.kind, 1), _Way(bare, names.kind, 0.25), _Way(entries, ANY_NAME, 0.25))
        return
    with_aliases = [
        replace(entry, aliases=tuple(spelling.removesuffix("*") for spelling in row.get("spellings", ())))
        for entry, row in zip(entries, names.entries, strict=True)
    ]
    yield from (_Way(entries, names.kind, 1), _Way(with_aliases, names.kind, 0.4))
    yield from (_Way(entries, ANY_NAME, 0.25), _Way(with_aliases, ANY_NAME, 0.05), _Way(entries, _OTHER_KIND, 0.1))
    lower_case = [replace(entry, name=entry.name.lower()) for entry in bare]
    yield from (_Way(lower_case, names.kind, 0.08), _Way(lower_case, ANY_NAME, 0.03))
    rng.shuffle(bare)
    yield from (
        _Way(bare[first : first + _FEW_ENTRIES], names.kind, 0.3) for first in range(0, len(bare), _FEW_ENTRIES)
    )


def _recased(text: str, rng: random.Random) -> str:
    return text.lower() if rng.random() < _LOWER_CASE_SHARE and len(text.lower()) == len(text) else text


def _hit_of(candidate: Candidate, hits: Sequence[LabelledHit], matcher: Matcher) -> LabelledHit | None:
    """Return the labelled hit that is of one of a candidate's entries, and covers much the same letters."""
    for hit in hits:
        shared = min(hit.end, candidate.end) - max(hit.start, candidate.start)
        longest = max(hit.end - hit.start, candidate.end - candidate.start)
        if shared > 0.8 * longest and any(
            matcher.entry(row).name.lower() == hit.entry.lower() for row in candidate.rows
        ):
            return hit
    return None
