"""Search a catalog's indexes for a batch of posts, and group what is found by stretch and kind."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedrop.catalog.candidate import Change, Form
from namedrop.catalog.hashing import Indices
from namedrop.catalog.index import SMALL_CATALOG, Index
from namedrop.catalog.kinds import KINDS, WORK_KINDS
from namedrop.catalog.rewrites import STRETCHED, Rewrite, rewrites
from namedrop.catalog.search import search
from namedrop.catalog.stream import Stream

CHOSEN_LIST = 500
"""Nobody chooses more names one by one. In a longer list, the commonest words count only where they stand out."""

_MOST_SHARERS = 25
"""A short form that fits more entries than this names none of them."""

# The rows of a table of hits, in the order that they are sorted by.
_POST, _START, _END, _KIND, _CHANGE, _FORM, _ROW, _KEY, _SIGN, _IS_CONDITIONAL = range(10)

_IS_WORK = np.isin(KINDS, WORK_KINDS)
_IS_PART = np.isin(list(Form), (Form.MAIN, Form.TRIMMED, Form.PHRASE, Form.TAIL, Form.HEAD))
_IS_INFLECTED = ~np.isin(list(Form), (Form.TICKER, Form.SEQUEL, Form.INITIALS, Form.NICKNAME, Form.INNER))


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
    checked = np.flatnonzero(hits[_SIGN] | hits[_IS_CONDITIONAL])
    if len(checked):
        columns = hits[[_POST, _START, _END, _ROW, _KEY, _SIGN, _IS_CONDITIONAL]][:, checked].T.tolist()
        hits = np.delete(hits, checked[[not is_allowed(KeyHit(*column)) for column in columns]], axis=1)
    return _grouped(hits[:_SIGN]) if hits.size else iter(())


def _search(stream: Stream, index: Index, size: int) -> NDArray[np.intp] | None:
    """Return a table of one index's hits, less those that a catalog of this size has too many of."""
    firsts, stops, keys, changes = search(stream, index)
    if not len(keys):
        return None
    rows, forms, signs = index.key_rows[keys], index.key_forms[keys], index.key_signs[keys]
    kinds, is_conditional = index.kinds[rows], index.conditional[rows]
    # Inside a word, a stretch of one or two letters is never a name.
    is_whole = stream.opens_word[firsts] & stream.opens_word[stops]
    wanted = is_whole | (stream.bounds[stops] - stream.bounds[firsts] > 2)
    is_inflected = (changes == Change.PLURAL) | (changes == Change.ENDING)
    wanted &= ~is_inflected | _IS_INFLECTED[forms]
    wanted &= (changes == Change.NONE) | (signs == 0)
    must_stand_out = index.key_is_ordinary[keys] & ((forms >= Form.TRIMMED) | (size > CHOSEN_LIST))
    if size > CHOSEN_LIST:
        wanted &= ~(is_inflected & _IS_WORK[kinds])
        must_stand_out |= changes == Change.ENDING
    if size > SMALL_CATALOG:
        wanted &= ~index.key_is_loose[keys]
        must_stand_out |= is_inflected
    wanted &= ~must_stand_out | (stream.standouts[stops] > stream.standouts[firsts]) | is_conditional | (signs > 0)
    places = (stream.posts[firsts], stream.starts[firsts], stream.ends[stops - 1])
    return np.array([*places, kinds, changes, forms, rows, keys, signs, is_conditional], np.intp)[:, wanted]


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
    is_new = np.diff(hits[:_KEY], prepend=-1) != 0
    opens = is_new[:_CHANGE].any(0)
    groups = opens.cumsum() - 1
    closest = hits[:, opens]
    # "The Hobbit" may mean "The Hobbit: ..." even where another entry has just that name.
    is_rival = (hits[_FORM] == closest[_FORM, groups]) | _IS_PART[hits[_FORM]]
    kept = is_rival & (hits[_CHANGE] == closest[_CHANGE, groups]) & is_new.any(0)
    rows = hits[_ROW, kept].tolist()
    cuts: Indices = np.append(np.flatnonzero(opens[kept]), len(rows))
    for column, (first, stop) in zip(np.delete(closest, _ROW, 0).T.tolist(), pairwise(cuts.tolist()), strict=True):
        if stop - first <= _MOST_SHARERS or column[_FORM] < Form.TRIMMED:
            yield Hit(*column, tuple(dict.fromkeys(rows[first:stop])))  # type: ignore[call-arg]
