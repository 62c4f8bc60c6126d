"""Results as columns of numbers, from which any count is quick. Texts stay on disk."""

from dataclasses import dataclass, replace
from typing import IO, Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from namedrop.reports.user_columns import UserColumns
from namedrop.text.span import PATTERN_TYPES

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

UNDATED = np.iinfo(np.int64).min
NOBODY = -1

# The order of rows in a table: catalog entries, then other names, then dates, links and the other pattern types.
ENTRY_TIER, OPEN_TIER, PATTERN_TIER = range(3)

_SPAN_COLUMNS = ("post", "name", "spelling", "start", "end", "match", "shared", "score", "place")


class Name(NamedTuple):
    """What is counted: a catalog entry, or an open entity in all its spellings."""

    name: str
    type: str
    id: str | None = None
    year: int | None = None
    country: str | None = None

    @property
    def tier(self) -> int:
        """`ENTRY_TIER`, `OPEN_TIER` or `PATTERN_TIER`."""
        if self.id is not None:
            return ENTRY_TIER
        return PATTERN_TIER if self.type in PATTERN_TYPES else OPEN_TIER


class Audit(NamedTuple):
    """The catalog candidates before correction, in the order of a review's random sample."""

    post: Numbers
    name: Numbers
    missed: Flags
    verdict: Numbers
    """An index into `VERDICTS`."""


@dataclass(frozen=True)
class Mentions:
    """All the posts and mentions of some results, as parallel arrays."""

    names: list[Name]
    spellings: list[str]
    """Each with its # or @."""
    listed: Numbers
    """The names that have a row even where no post has them."""
    columns: UserColumns
    repeated: int
    """Records with the id, time, author and text of an earlier one. Their mentions are that post's, and count once."""
    deleted: int

    # For each post:
    times: Numbers
    """Seconds since 1970, or `UNDATED`."""
    authors: Numbers
    reposts: Flags
    segments: Numbers
    """An index into `columns.segments`."""
    weights: NDArray[np.float64] | None

    # For each mention, in order of post:
    post: Numbers
    name: Numbers
    spelling: Numbers
    start: Numbers
    end: Numbers
    match: Numbers
    """An index into `MATCHES`, or -1."""
    shared: Flags
    """Whether other entries have the name too."""
    score: NDArray[np.float64]
    place: Numbers
    """Where its post starts in `texts`."""

    texts: IO[bytes] | None
    near_misses: "Mentions | None" = None
    """The rejected candidates, in the same posts and with the same numbers for names."""
    audit: Audit | None = None

    def keeping(self, is_kept: Flags) -> "Mentions":
        """Return only the mentions of the names flagged in `is_kept`, with the names renumbered."""
        number, rows = is_kept.cumsum() - 1, is_kept[self.name]
        columns = {column: getattr(self, column)[rows] for column in _SPAN_COLUMNS} | {"name": number[self.name[rows]]}
        names = [self.names[at] for at in np.flatnonzero(is_kept).tolist()]
        missed, audit = self.near_misses, self.audit
        if audit is not None:
            rows = is_kept[audit.name]
            audit = Audit(audit.post[rows], number[audit.name[rows]], audit.missed[rows], audit.verdict[rows])
        return replace(
            self, names=names, listed=number[self.listed[is_kept[self.listed]]], audit=audit,
            near_misses=missed and replace(missed, names=self.names).keeping(is_kept), **columns,
        )  # fmt: skip

    def quote(self, mention: int) -> list[Any]:
        """Read the id, author and text of a mention's post."""
        assert self.texts is not None
        self.texts.seek(self.place[mention])
        quoted: list[Any] = orjson.loads(self.texts.readline())
        return quoted
