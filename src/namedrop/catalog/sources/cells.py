"""The values in a catalog's cells: years, numbers and lists."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from namedrop.tables.columns import cell_text, id_text
from namedrop.tables.dates import parse_time

NO_VALUE = {"\\N", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "-"}
"""Only in a column that may be empty. A name is always a name."""

_YES_OR_NO = set("yes no y n true false t f 1 0 x ✓ ✔ sí si verdadero falso oui non ja nein".split())

_MIN_YEAR, _YEAR_LIMIT = 1000, 2200  # for a number written with separators, such as 1,995
_FOUR_DIGIT_YEAR = re.compile(r"(?<![\d.])(1[0-9]|20)\d\d(?!\d)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([,'\s])\d{3})(?:\1\d{3})*(?:[.,]\d+)?|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
DECIMAL_COMMA = re.compile(r"[\d.]+,\d\d?|\d+(?:\.\d{3}){2,}")
_QUOTED_ITEM = re.compile(r""""((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)'""")

_SEPARATORS = "|;\n"
_COMMA = re.compile(r"(?<!\d),|,(?!\d{3})")
_COMMA_BETWEEN_NAMES = re.compile(
    rf"(?<!^I)(?:{_COMMA.pattern})(?! *(?:The|Inc|Ltd|LLC|Co|Corp|Jr|Sr)\.? *(?:,|$))"  # I, Robot; Monsters, Inc.
    r"(?! +(?:and|&) )"  # Good Night, and Good Luck
)
_ARTICLE = "(?:the|an?|el|los|las?|les?|il|der|die|das)"
_WORD = r"(?:[Tt]he )?[A-Z][a-z]+"
_ONE_PHRASE = re.compile(
    rf"({_WORD})(?!.*\b\1\b)(?:, {_WORD})+,? (?:and|&) [^,]+"  # Earth, Wind & Fire
    rf"|(?=[A-Z])(?i:{_ARTICLE}) [^,]+(?:, {_ARTICLE} [^,]+)+"  # Il buono, il brutto, il cattivo
)


def is_yes_or_no(cell: Any) -> bool:
    """Tell whether a cell is a tick or a truth value."""
    return id_text(cell).lower() in _YES_OR_NO


def parse_year(value: Any) -> int | None:
    """Read a year from a number or a date, if the cell holds either."""
    if type(value) is str:
        return _year_in(value)
    return value.year if hasattr(value, "year") else _year_in(cell_text(value))


@lru_cache(maxsize=4096)
def _year_in(text: str) -> int | None:
    text = text.strip()
    if re.fullmatch(r"-?\d{1,4}(\.0+)?", text):
        return int(float(text)) or None
    if found := _FOUR_DIGIT_YEAR.search(text):
        return int(found[0])
    number = parse_number(text, has_thousands_points=True)
    if number is not None and _MIN_YEAR <= number < _YEAR_LIMIT and number.is_integer():
        return int(number)
    try:
        time = parse_time(text, "dmy")  # the year is the same in either order
    except ValueError:
        return None
    return time.year if time else None


def parse_number(value: Any, has_thousands_points: bool) -> float | None:
    """Read a number. `has_thousands_points` says whether 40.000 is forty thousand."""
    try:
        if has_thousands_points and type(value) is str and "." in value and _THOUSANDS.fullmatch(value):
            raise ValueError(value)
        return float(value)
    except (TypeError, OverflowError):
        return None
    except ValueError:
        text = unicodedata.normalize("NFKC", value).strip()
    if grouped := _THOUSANDS.fullmatch(text):
        text = text.replace(grouped[1] or ".", "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def list_separator(cell: Any) -> str | None:
    """Return the separator in a cell, if it has one that is less ambiguous than a comma."""
    return (
        next((separator for separator in _SEPARATORS if separator in cell.strip()), None) if type(cell) is str else None
    )


class CommaRule:
    """Tells whether commas separate the names in a column: only if none of its cells has another separator.

    Args:
        all_rows: Gives every row of the table, so that their order does not matter. It is called at most once for
            each column, and only when a cell leaves doubt.
    """

    def __init__(self, all_rows: Callable[[], Iterable[dict[Any, Any]]]) -> None:
        self._all_rows = all_rows
        self._has_separators: dict[str, bool] = {}

    def splits(self, column: str, cell: Any) -> bool:
        """Tell whether to split this cell of the column at its commas."""
        if type(cell) is not str or "," not in cell or list_separator(cell):
            return False
        if column not in self._has_separators:
            self._has_separators[column] = any(list_separator(row.get(column)) for row in self._all_rows())
        return not self._has_separators[column]


def split_words(cell: Any) -> tuple[str, ...]:
    """Read a cell of words or phrases. Commas separate only if it has no other separator."""
    return _items(cell, _COMMA.split)


def split_names(cell: Any, *, at_commas: bool = True) -> tuple[str, ...]:
    """Read a cell of names. With `at_commas`, commas separate them too, unless they read as part of one name."""

    def split(text: str) -> list[str]:
        is_one = not at_commas or "," not in text or _ONE_PHRASE.fullmatch(" ".join(text.split()))
        return [text] if is_one else _COMMA_BETWEEN_NAMES.split(text)

    return _items(cell, split)


def _items(cell: Any, split_plain_text: Callable[[str], list[str]]) -> tuple[str, ...]:
    if not cell:
        return ()
    if isinstance(cell, list):
        items = [cell_text(item) for item in cell if not isinstance(item, dict | list)]
    elif (text := cell_text(cell).strip()) in NO_VALUE or text == "[]":
        return ()
    elif text.startswith(('["', "['")) and text.endswith("]"):
        items = [re.sub(r"\\(['\"\\])", r"\1", double or single) for double, single in _QUOTED_ITEM.findall(text)]
    elif separator := list_separator(text):
        items = text.split(separator)
    else:
        items = split_plain_text(text)
    return tuple([stripped for item in items if (stripped := item.strip())])
