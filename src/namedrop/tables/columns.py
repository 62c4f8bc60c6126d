"""Columns by their usual names, and the values in their cells."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

MISSING = frozenset(["", "NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "\\N"])
"""How R, pandas, spreadsheets and databases write a value that is missing."""

_MAX_LISTED = 40
_MAX_SHOWN_LENGTH = 40
_MAX_KEY_LENGTH = 100
_MAX_EXACT_FLOAT = 2**53
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?[Ee]\+0?[1-9]\d")


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """Return the key by which column names are compared. `Full Text`, `full_text` and `fullText` have the same one."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name[:_MAX_KEY_LENGTH].casefold()))


class Role:
    """The usual names for one sort of column, in tiers from the surest down."""

    def __init__(self, *tiers: str) -> None:
        self._tiers = [[column_key(name) for name in tier.split()] for tier in tiers]
        self.keys = frozenset(key for tier in self._tiers for key in tier)

    def matches(self, columns: Iterable[str]) -> list[str]:
        """Return the columns in the best tier that has any, in the tier's order."""
        keyed = [(column_key(column), column) for column in columns]
        for tier in self._tiers:
            if found := [column for wanted in tier for key, column in keyed if key == wanted]:
                return found
        return []

    def first(self, columns: Iterable[str]) -> str | None:
        """Return the column with the surest name, or None."""
        return next(iter(self.matches(columns)), None)


class Vocabulary(NamedTuple):
    """The column keys by which a reader knows its header."""

    main: frozenset[str]
    """For the column that it cannot do without."""
    others: frozenset[str]
    unquoted: frozenset[str] = frozenset()
    """First columns of tab-separated formats in which a quote is an ordinary character."""
    exact: frozenset[str] = frozenset()
    """The columns of a table that holds offsets, so that line ends inside its values must stay as they are."""


def named_column(name: str, columns: Sequence[str]) -> str | None:
    """Return the column that a user means by a name, or None. An exact match comes first."""
    if name in columns:
        return name
    return next((column for column in columns if column_key(column) == column_key(name)), None)


def listed(columns: Sequence[str]) -> str:
    """List the first columns, in quotes, for a message."""
    shown = ", ".join(repr(column[:_MAX_SHOWN_LENGTH]) for column in columns[:_MAX_LISTED])
    return shown + (", ..." if len(columns) > _MAX_LISTED else "") or "none"


def column_names(header: Iterable[Any]) -> list[str]:
    """Give each cell of a header a distinct name, so that no column is lost."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell_text(cell).strip() or f"column {number}"
        while name in names:
            name = f"{name} (column {number})"
        names[name] = None
    return list(names)


def cell_text(value: Any) -> str:
    """Return a cell's value as text. A spreadsheet or JSON may hold the film 1917 or the id 17 as a number."""
    if type(value) is str:
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and is_whole(value):
        return str(int(value))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def is_missing(value: Any) -> bool:
    """Tell whether a cell is empty, or holds a word for a missing value."""
    return value.strip() in MISSING if type(value) is str else value is None or value != value


def is_whole(number: float) -> bool:
    """Tell whether a float is an integer, and small enough that no digit was lost."""
    return number.is_integer() and abs(number) <= _MAX_EXACT_FLOAT


def is_rounded(written_id: str) -> bool:
    """Tell whether a spreadsheet has rounded a long id, as in `1.76401E+18`. Many ids then share that value."""
    return "+" in written_id and _ROUNDED_ID.fullmatch(written_id) is not None


def id_text(value: Any) -> str:
    """Return an id as text.

    It undoes `17.0`, which pandas writes for the whole numbers of a column with gaps, and MongoDB's `{"$oid": "65f"}`.
    """
    if type(value) is dict:
        value = value.get("$oid") or value.get("$numberLong") or value
    text = (value if type(value) is str else cell_text(value)).strip()
    return text[:-2] if text[-2:] == ".0" and text[:-2].isdigit() else text
