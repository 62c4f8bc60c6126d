"""Users' values as the cells of a table."""

import math
import re
from typing import Any

import orjson

from namedrop.results.json_lines import to_json

Cell = str | int | float | bool | None

_INT64_LIMIT = 2**63
_SURROGATE = re.compile("[\ud800-\udfff]")
_FORMULA = re.compile(r"(?![-+][0-9]+(?:\.[0-9]+)?\Z)'*(?:[\t\r]|[\s\0]*[-=+@－＝＋＠])")


def encodable(text: str) -> str:
    """Replace each lone surrogate, which UTF-8 cannot hold, with U+FFFD. Offsets stay as they are."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return _SURROGATE.sub("\ufffd", text)
    return text


def as_cell(value: Any) -> Cell:
    """Convert a value to a cell. Lists and objects become JSON, and integers over 64 bits become text."""
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, int):
        return value if abs(value) < _INT64_LIMIT else str(value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None:
        return None
    written = to_json(value).decode()
    cell: Cell = written if written[0] in "[{" else orjson.loads(written)
    return cell


def spreadsheet_safe(cell: Cell) -> Cell:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    Text that only looks escaped gets one too, so that a program can always remove it again.
    """
    return "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell
