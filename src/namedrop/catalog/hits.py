"""Search a catalog's indexes for a batch of posts, and group what is found by stretch and kind."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedrop.catalog.bounds import CHOSEN_LIST, are_wanted
from namedrop.catalog.candidate import Change, Form
from namedrop.catalog.hashing import where
from namedrop.catalog.index import Index
from namedrop.catalog.rewrites import STRETCHED, Rewrite, rewrites
from namedrop.catalog.search import search
from namedrop.catalog.stream import Stream

_MOST_SHARERS = 25
"""A short form that fits more entries than this names none of them."""

# The rows of a table of hits, in the order that they are sorted by.
_POST, _START, _END, _KIND, _CHANGE, _FORM, _ROW, _KEY, _SIGN, _IS_CONDITIONAL = range(10)

_IS_PART = np.isin(list(Form), (Form.MAIN, Form.TRIMMED, Form.PHRASE, Form.TAIL, Form.HEAD))


class Hit(NamedTuple):
    """The closest way in which a stretch of a post spells entries of one kind."""

    post: int
    start: int
    end: int
    kind: int
    change: int
    form: int
    key: int
    """Counted through the indexes, as rows are."""
    rows: tuple[int, ...]


class KeyHit(NamedTuple):
    """One key that was found, and that needs a sign or whose entry has conditions."""

    post: int
    start: int
    end: int
    row: int
    key: int
    sign: int
    is_conditional: int


def find_hits(
    texts: Sequence[str], indexes: Sequence[Index], removed: frozenset[int], is_allowed: Callable[[KeyHit], bool]
) -> Iterator[Hit]:
    """Yield the hits in order of post and stretch."""
    copies = list(rewrites(texts))
    stream = Stream([*texts, *(copy.text for copy in copies)])
    size = sum(map(len, indexes)) - len(removed)
    tables, first_row, first_key = [], 0, 0
    for index in indexes:
        if (table := _search(stream, index, size)) is not None:
            table[_ROW] += first_row
            table[_KEY] += first_key
            tables.append(table)
        first_row += len(index)
        first_key += len(index.key_rows)
    if not tables:
        return iter(())
    hits = np.concatenate(tables, axis=1)
    if removed:
        hits = hits[:, [row not in removed for row in hits[_ROW].tolist()]]
    if copies:
        hits = _moved_into_posts(hits, texts, copies)
    checked = where(hits[_SIGN] | hits[_IS_CONDITIONAL])
    if len(checked):
        columns = hits[[_POST, _START, _END, _ROW, _KEY, _SIGN, _IS_CONDITIONAL]][:, checked].T.tolist()
        hits = np.delete(hits, checked[[not is_allowed(KeyHit(*column)) for column in columns]], axis=1)
    return _grouped(hits[:_SIGN]) if hits.size else iter(())


def _search(stream: Stream, index: Index, size: int) -> NDArray[np.intp] | None:
    """Return a table of one index's hits."""
    found = search(stream, index, with_endings=size <= CHOSEN_LIST or not index.has_only_works)
    if not len(found.keys):
        return None
    wanted = are_wanted(found, stream, index, size)
    if not wanted.any():
        return None
    firsts, stops, keys, changes = (column[wanted] for column in found)
    rows = index.key_rows[keys]
    places = (stream.posts[firsts], stream.starts[firsts], stream.ends[stops - 1])
    facts = (
        index.kinds[rows],
        changes,
        index.key_forms[keys],
        rows,
        keys,
        index.key_signs[keys],
        index.conditional[rows],
    )
    return np.array([*places, *facts], np.intp)


def _moved_into_posts(hits: NDArray[np.intp], texts: Sequence[str], copies: list[Rewrite]) -> NDArray[np.intp]:
    """Keep the exact hits in a copy that take in what was rewritten, at their place in the post."""
    in_copies = hits[_POST] >= len(texts)
    moved = []
    for hit in hits[:, in_copies & (hits[_CHANGE] == Change.NONE) & (hits[_SIGN] == 0)].T.tolist():
        post, offset, text, change = copies[hit[_POST] - len(texts)]
        if change == Change.HANDLE:
            hit[_START], hit[_END] = offset, offset + len(text)
        if change == Change.HANDLE or STRETCHED.search(texts[post], hit[_START], hit[_END]):
            hit[_POST], hit[_CHANGE] = post, change
            moved.append(hit)
    return np.concatenate([hits[:, ~in_copies], np.array(moved, np.intp).reshape(-1, len(hits)).T], axis=1)


def _grouped(hits: NDArray[np.intp]) -> Iterator[Hit]:
    hits = hits[:, np.lexsort(hits[::-1])]
    is_new: NDArray[np.bool_] = np.ones((_KEY, hits.shape[1]), np.bool_)
    is_new[:, 1:] = hits[:_KEY, 1:] != hits[:_KEY, :-1]
    opens: NDArray[np.bool_] = np.logical_or.reduce(is_new[:_CHANGE])
    groups = opens.cumsum() - 1
    closest = hits[:, opens]
    # "The Hobbit" may mean "The Hobbit: ..." even where another entry has just that name.
    is_rival = (hits[_FORM] == closest[_FORM, groups]) | _IS_PART[hits[_FORM]]
    kept = is_rival & (hits[_CHANGE] == closest[_CHANGE, groups]) & is_new.any(0)
    rows = hits[_ROW, kept].tolist()
    cuts = pairwise([*where(opens[kept]).tolist(), len(rows)])
    for (post, start, end, kind, change, form, _, key), (first, stop) in zip(closest.T.tolist(), cuts, strict=True):
        if stop - first <= _MOST_SHARERS or form < Form.TRIMMED:
            yield Hit(post, start, end, kind, change, form, key, tuple(dict.fromkeys(rows[first:stop])))
