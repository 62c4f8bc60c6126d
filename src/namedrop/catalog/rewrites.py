"""Copies of a post's words with some letters silenced, so that the index can match what is left.

A silenced letter keeps its place, so a copy has the offsets of the post.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from namedrop.catalog.candidate import Change
from namedrop.catalog.hashing import code_points

_SILENT = "\u200c"
STRETCHED = re.compile(r"([^\W\d_])\1\1+")
_HANDLE = re.compile(r"@(\w{5,30})", re.ASCII)
_BEFORE_NAME = (
    "real the official its iam im team ask hello get try use join fly sen senator rep gov governor mayor speaker "
    "president pres mr mrs dr coach"
)
_AFTER_NAME = (
    "official help helps helpdesk support assist care cares service services cs news press hq app online team global "
    "air airlines inc co corp group fc cf store us usa uk ca au eu es de fr mx india tv music game film movie"
)
_BEFORE = re.compile(rf"_*(?:{'|'.join(sorted(_BEFORE_NAME.split(), key=len, reverse=True))})_*", re.IGNORECASE)
_AFTER = frozenset(_AFTER_NAME.split())
_SHORTEST_NAME = 3


class Rewrite(NamedTuple):
    post: int
    offset: int
    """Where its text starts in the post."""
    text: str
    change: Change


def rewrites(texts: Sequence[str]) -> Iterator[Rewrite]:
    """Yield posts with their stretched letters cut to one and to two, and handles without words such as "help"."""
    for post in _posts_with_runs(texts):
        if STRETCHED.search(texts[post]):
            yield from (Rewrite(post, 0, _unstretched(texts[post], kept), Change.STRETCHED) for kept in (1, 2))
    for post, text in enumerate(texts):
        for found in _HANDLE.finditer(text) if "@" in text else ():
            yield from (Rewrite(post, found.start(1), name, Change.HANDLE) for name in _names_in(found[1]))


def _posts_with_runs(texts: Sequence[str]) -> Iterable[int]:
    """Find the posts that may have a letter three times running. For many posts, arrays are quicker than a search."""
    if len(texts) == 1:
        return [0]
    codes = code_points("".join(texts))
    runs = np.flatnonzero((codes[2:] == codes[1:-1]) & (codes[2:] == codes[:-2]) & (codes[2:] >= ord("A")))
    ends = np.fromiter(map(len, texts), np.intp, len(texts)).cumsum()
    return dict.fromkeys(ends.searchsorted(runs, "right").tolist())


def _unstretched(text: str, kept: int) -> str:
    return STRETCHED.sub(lambda run: run[0][:kept].ljust(len(run[0]), _SILENT), text)


@lru_cache(maxsize=1 << 14)
def _names_in(handle: str) -> tuple[str, ...]:
    """Return what is left of a handle without the words that official accounts put before and after a name."""
    starts = [0, *([before.end()] if (before := _BEFORE.match(handle)) else [])]
    ends = [len(handle)]
    for _ in range(2):
        ends += [cut for end in ends for cut in range(end - 1) if handle[cut:end].strip("_").lower() in _AFTER]
    names = {
        (_SILENT * start + handle[start:end].replace("_", _SILENT)).ljust(len(handle), _SILENT)
        for start in starts
        for end in ends
        if _SHORTEST_NAME <= end - start < len(handle)
    }
    return tuple(sorted(names))
