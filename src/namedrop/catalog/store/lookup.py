"""Find entries from part of a name, as a person looking through a catalog would."""

import re
from collections.abc import Iterator

import numpy as np

from namedrop.catalog.candidate import Form
from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry
from namedrop.catalog.index import Index
from namedrop.catalog.matcher import Matcher
from namedrop.catalog.sources.titles import parse_title
from namedrop.text.fold import fold

_EXACT, _SPELLING, _START, _INSIDE, _NEAR = range(5)


def look_up(catalog: Catalog, query: str) -> Iterator[Entry]:
    """Yield the entries that fit a query, best first.

    The order is: the id or name, another spelling, names that start with it, names that contain it, and names with a
    typo. Within each of those, the most popular come first.
    """
    matcher = catalog.matcher()
    tiers: list[list[int]] = [[] for _ in range(_NEAR + 1)]
    tiers[_EXACT] = rows_meant(matcher, query)
    if key := fold(query).encode():
        for index, first_row in zip(matcher.indexes, matcher.first_rows, strict=False):
            for row, tier in _rows_containing(index, key):
                tiers[tier].append(first_row + row)
    for tokens, candidates in matcher.candidates([query]).values():
        whole = (found for found in candidates if found.stop - found.first == len(tokens.words))
        tiers[_NEAR] += [row for found in whole for row in found.rows]
    seen = set(matcher.removed)
    for rows in tiers:
        entries = map(matcher.entry, set(rows) - seen)
        yield from sorted(entries, key=lambda entry: (-(entry.popularity or 0), len(entry.name), entry.name, entry.id))
        seen.update(rows)


def rows_meant(matcher: Matcher, given: str) -> list[int]:
    """Return the rows with this id or name, which may be written as in a list: `Heat (1995)` or `Matrix, The`."""
    if rows := [*matcher.rows_of([given]), *matcher.rows_named(given)]:
        return rows
    name, year, _ = parse_title(given.strip())
    return [row for row in matcher.rows_named(name) if year in (None, matcher.entry(row).year)]


def _rows_containing(index: Index, key: bytes) -> Iterator[tuple[int, int]]:
    """Yield each row with a spelling that contains the key, and the tier of the match."""
    # Keys lie end to end, so a match may run over into the next and hide one that starts there.
    pattern = re.compile(re.escape(key[:1]) + b"(?=" + re.escape(key[1:]) + b")")
    starts = np.fromiter((found.start() for found in pattern.finditer(index.key_bytes.data)), np.uint32)
    keys = index.key_ends.searchsorted(starts, "right") - 1
    is_start, room = starts == index.key_ends[keys], index.key_ends[keys + 1] - starts
    is_whole = is_start & (room == len(key))
    is_part = (room >= len(key)) & (index.key_forms[keys] != Form.INITIALS)
    wanted = (is_whole | is_part) & ~index.key_is_loose[keys]
    tiers = np.where(is_whole, _SPELLING, np.where(is_start, _START, _INSIDE))
    return zip(index.key_rows[keys[wanted]].tolist(), tiers[wanted].tolist(), strict=True)
