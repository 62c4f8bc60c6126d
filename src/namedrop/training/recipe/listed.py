"""The training lists' labelled hits as queries, under the several ways in which users give a list."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from namedrop.catalog.candidate import Candidate
from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry
from namedrop.catalog.kinds import ANY_NAME
from namedrop.catalog.matcher import Matcher
from namedrop.corpora.field import LabelledHit, NameList
from namedrop.corpora.unlabelled import rough_year
from namedrop.models.base import Query

_FEW_ENTRIES = 4
_LOWER_CASE_SHARE = 0.06
_DATED_SHARE = 0.5
_OTHER_KIND = "thing"


class Judged(NamedTuple):
    """A post's candidates. One that has no verdict has no weight."""

    source: str
    query: Query
    truths: Sequence[bool]
    weights: Sequence[float]


class _Way(NamedTuple):
    entries: Sequence[Entry]
    kind: str
    share: float
    """Of the list's posts, how many are read this way."""


def judged_lists(lists: Sequence[NameList], data: Path, texts: Mapping[str, str], seed: int) -> Iterator[Judged]:
    """Yield each labelled post with the list as it was typed, and some posts with the list given another way."""
    for each in lists:
        rng = random.Random(f"{seed}/{each.name}")
        hits: dict[str, list[LabelledHit]] = defaultdict(list)
        for hit in each.labelled_hits():
            hits[hit.reference].append(hit)
        for entries, kind, share in _ways(each, data, rng):
            names = {entry.name.lower() for entry in entries}
            references = [
                reference
                for reference, own in hits.items()
                if any(hit.entry.lower() in names for hit in own) and rng.random() < share
            ]
            posts = [_recased(texts[reference], rng) for reference in references]
            matcher = Catalog(entries, type=kind).matcher()
            for position, (tokens, candidates) in matcher.candidates(posts).items():
                own = hits[references[position]]
                found = [_hit_of(candidate, own, matcher) for candidate in candidates]
                if any(found):
                    year = rough_year(references[position]) if rng.random() < _DATED_SHARE else None
                    truths = [bool(hit and hit.is_true) for hit in found]
                    weights = [hit.weight if hit else 0.0 for hit in found]
                    yield Judged(each.name, Query(tokens, candidates, year, matcher), truths, weights)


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
