"""What every format yields, its limits, and what becomes of a record that cannot be read."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from namedrop.errors import NamedropError

MAX_RECORD_LENGTH = 16_000_000
"""In characters, for one line, row or JSON value."""

MAX_NESTING = 100

DAMAGE = "\udcff"
"""Stands in decoded text where something was unreadable. No valid text holds a lone surrogate."""

CUT = DAMAGE + "\udcfe"
"""Ends what is kept of a line that was too long."""

KEPT_OF_LONG_RECORD = 1000
_MAX_REBUILT_LENGTH = 1_000_000

TOO_LONG = f"the record is over {MAX_RECORD_LENGTH:,} characters"

Record = tuple[int, Any, str | None]
"""The line or row number, the value (a dict for a table's row; an `Unreadable` for an error), and the raw text."""


class Unreadable(ValueError):
    """Why one record cannot be used. The rest of its file still can."""


class BadRecord(NamedTuple):
    """A record that could not be read, with its place and the reason."""

    file: str
    line: int
    """Counted from 1. In Excel and Parquet, the row."""
    reason: str
    raw: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.reason}"


OnBad = Callable[[BadRecord], object]


def damage_in(raw: str) -> Unreadable:
    """Return the error for a record whose text holds `DAMAGE`."""
    if CUT in raw:
        return Unreadable(TOO_LONG)
    return Unreadable("it holds bytes that are not text in the file's encoding")


def set_aside(file: str, record: Record, fault: Unreadable, on_bad: OnBad | None) -> None:
    """Pass an unreadable record to `on_bad`, or raise NamedropError if there is no such callback."""
    line, value, raw = record
    if raw is None:
        raw = json.dumps(value, default=str, ensure_ascii=False)
        if len(raw) > _MAX_REBUILT_LENGTH:  # Parquet can give one long value in every row
            raw = raw[:KEPT_OF_LONG_RECORD] + CUT
    bad = BadRecord(file, line, str(fault), raw.replace(CUT, "...").replace(DAMAGE, ""))
    if on_bad is None:
        raise NamedropError(f"{bad}: fix or remove that record")
    on_bad(bad)
