"""Make a matcher from entries, or from another matcher and a change. A matcher itself never changes."""

from collections.abc import Iterator, Mapping

from namedrop.catalog.entry import Entry
from namedrop.catalog.index import Index
from namedrop.catalog.matcher import Matcher

_MAX_QUICK_MERGE = 128
"""Adding one name never rebuilds an index larger than this, until many small ones have piled up."""

_MAX_INDEXES = 8


def build_matcher(by_id: dict[str, Entry]) -> Matcher:
    """Index the entries in order. This empties the dict, so that a million entries are not held twice."""
    pending = list(by_id.values())[::-1]
    by_id.clear()
    return Matcher([Index.build(pending.pop() for _ in range(len(pending)))], frozenset())


def with_entries(matcher: Matcher, by_id: Mapping[str, Entry]) -> Matcher:
    """Return a matcher that also has these entries, each in place of any entry with its id."""
    removed = matcher.removed | set(matcher.rows_of(list(by_id)))
    # New names go in a small index of their own, which absorbs others of its size as it grows.
    kept, size = len(matcher.indexes), len(by_id)
    limit = max(_MAX_QUICK_MERGE, size) if kept < _MAX_INDEXES else matcher.size
    while kept and len(matcher.indexes[kept - 1]) <= min(2 * size, limit):
        kept -= 1
        size += len(matcher.indexes[kept])
    index = Index.build([*_entries_from(matcher, kept, removed), *by_id.values()])
    still_removed = frozenset(row for row in removed if row < matcher.first_rows[kept])
    return Matcher([*matcher.indexes[:kept], index], still_removed)


def entries_of(matcher: Matcher) -> Iterator[Entry]:
    """Yield the entries that have not been removed."""
    return _entries_from(matcher, 0, matcher.removed)


def _entries_from(matcher: Matcher, first_index: int, removed: frozenset[int]) -> Iterator[Entry]:
    for index, first_row in zip(matcher.indexes[first_index:], matcher.first_rows[first_index:], strict=False):
        yield from (index.entry(row) for row in range(len(index)) if first_row + row not in removed)
