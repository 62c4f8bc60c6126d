"""From a table's row, or a JSON object that is read as one, to a post."""

from collections.abc import Callable, Collection, Sequence
from datetime import date, datetime
from typing import Any, Protocol

from namedrop.posts.columns import AUTHOR, TEXT, Columns
from namedrop.posts.paths import text_paths
from namedrop.posts.post import Post, new_post
from namedrop.tables.columns import MISSING, cell_text, column_key, id_text, is_rounded, named_column
from namedrop.tables.record import Unreadable

_TRUTH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
_NO_VALUE = MISSING | {"[deleted]", "[removed]"}


class CellReader(Protocol):
    """Reads the cells whose problems are reported once for a whole file."""

    def parse_date(self, value: Any) -> datetime | None:
        """Parse a cell as a date. Raises ValueError if it is not one."""

    def warn_of_rounded_id(self, written: str) -> None:
        """Report an id that a spreadsheet has rounded."""


class RowReader:
    """Reads the rows that have the same columns.

    Args:
        header: All the columns' names.
        columns: Those to read.
        cells: What parses dates, and warns of rounded ids.
        clean: What undoes a platform's escapes in the text.
        copied: Columns that are read, and also stay under `meta`.
    """

    def __init__(
        self,
        header: Sequence[str],
        columns: Columns,
        cells: CellReader,
        clean: Callable[[str], str] | None = None,
        copied: Collection[str] = (),
    ) -> None:
        self._texts, self._id, self._date, self._lang, self._author, self._repost = columns
        self._text = self._texts[0] if len(self._texts) == 1 else None
        self._parse_date, self._warn_of_rounded_id = cells.parse_date, cells.warn_of_rounded_id
        self._clean, self._copied = clean, copied
        self._clock = named_column("time", header) if self._date and column_key(self._date) == "date" else None

    def post(self, row: dict[Any, Any], position: int) -> Post | None:
        """Return the row's post, or None for a row of totals. What is left of the row becomes the post's `meta`."""
        # This runs for every row, so its steps are written inline: the text, the id, and then the other columns.
        text = row.get(self._text)
        if type(text) is not str:
            text = self._joined_text(row) if self._text is None else _as_text(row, self._text)
        body = text if self._text is not None else cell_text(row.get(self._texts[-1]))
        if (not body or body.isdecimal()) and _is_totals(row):
            return None
        copies = {column: row[column] for column in self._copied if column in row} if self._copied else None
        if self._text is not None:
            del row[self._text]
        else:
            for column in self._texts:
                row.pop(column, None)
        if self._clean:
            text = self._clean(text)

        post_id = row.get(self._id, "")
        if type(post_id) is not str or not post_id.isalnum():  # most ids need no cleaning
            post_id = id_text(post_id)
        if "+" in post_id and is_rounded(post_id):
            self._warn_of_rounded_id(post_id)
            post_id = ""
        else:
            row.pop(self._id, None)

        created_at = lang = author = repost = None
        if self._date is not None and (written := row.pop(self._date, None)) is not None:
            try:
                created_at = self._parse_date(self._with_clock(written, row) if self._clock else written)
            except ValueError:
                row[self._date] = written
        if self._lang is not None:
            lang = _take_label(row, self._lang)
        if self._author is not None:
            author = _take_label(row, self._author)
        if self._repost is not None:
            stated = cell_text(row.get(self._repost)).strip()
            repost = _TRUTH.get(stated.lower())
            if repost is not None or stated in MISSING:
                row.pop(self._repost, None)
        if copies:
            row.update(copies)
        post_id = str(position) if post_id in MISSING else post_id
        return new_post((text, post_id, created_at, lang, author, repost, row or None))

    def _joined_text(self, row: dict[Any, Any]) -> str:
        present = [column for column in self._texts if column in row] or self._texts
        parts = [part for column in present if (part := _as_text(row, column)).strip() not in _NO_VALUE]
        if len(parts) == 2 and parts[1].startswith(parts[0]):  # some tools make the title from the first words
            return parts[1]
        return "\n\n".join(parts)

    def _with_clock(self, day: Any, row: dict[Any, Any]) -> Any:
        """Join a day to the time of day in the row's `time` column, if the day has no time of its own."""
        clock = cell_text(row.get(self._clock)).strip()
        if not (isinstance(day, str | date) and day not in MISSING and ":" in clock[:3] and ":" not in str(day)):
            return day
        return f"{day} {clock}"


def _as_text(row: dict[Any, Any], column: str) -> str:
    if column not in row:
        raise Unreadable(f"it ends before the column {column!r}")
    value = row[column]
    if isinstance(value, dict) and value and all(str(key).isdecimal() for key in value):
        raise Unreadable(f"{column!r} holds a whole column: in pandas, save with orient='records'")
    if isinstance(value, dict | list):
        paths = text_paths(value, column)
        usual = [path for path in paths if column_key(path.rpartition(".")[2]) in TEXT.keys]
        advice = f"name a field in it, as in --text-column {(usual or paths)[0]}" if paths else "save it as a string"
        raise Unreadable(f"{column!r} is not text: {advice}")
    return cell_text(value)


def _is_totals(row: dict[str, Any]) -> bool:
    return cell_text(next(iter(row.values()))).strip(" :").lower() in ("total", "totals")


def _take_label(row: dict[str, Any], column: str) -> str | None:
    """Return a cell as a language or an author. A plain value is removed from the row, and a nested one stays."""
    value = row.get(column)
    if type(value) is not str:
        if isinstance(value, dict):
            return next((value[key] for key in (*AUTHOR.matches(value), "name") if type(value.get(key)) is str), None)
        if isinstance(value, list):
            return None
        value = cell_text(value)
    row.pop(column, None)
    label = value.strip()
    return None if label in _NO_VALUE else label
