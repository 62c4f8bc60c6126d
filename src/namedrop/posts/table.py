"""How to read the rows of one header: by the user's choices, a known export's description, or the usual names."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from namedrop.posts.columns import Chosen, Columns, find_columns, has_usual_name
from namedrop.posts.paths import text_at, value_at
from namedrop.posts.platforms.exports import Export, alternatives, export_with
from namedrop.posts.post import Post
from namedrop.posts.rows import CellReader, RowReader
from namedrop.tables.columns import is_missing, named_column
from namedrop.tables.record import Unreadable

_ANY_TABLE = Export(marks=())
_REPOST = "is_repost"


def table_reader(
    sample: Mapping[str, Any], chosen: Chosen, cells: CellReader, *, is_json: bool
) -> tuple[Columns, Callable[[dict[str, Any], int], Post | None]]:
    """Return the columns of rows like the sample, and their reader. Raises NoSuchColumn if none holds the text."""
    header = list(sample)
    export = export_with(header) or _ANY_TABLE
    if chosen.text:  # the user asks for the text as it is, and for every row and field
        export = export._replace(text=(), clean=None, notices=(), keeps_fields=True)
    fields = _Fields(export, header)
    described = Chosen(
        chosen.text or tuple(filter(None, (fields.column(field, is_text=True) for field in export.text))),
        chosen.id or fields.column(export.id),
        chosen.date or fields.column(export.date),
        chosen.lang or fields.column(export.lang),
        chosen.author or fields.column(export.author),
    )
    columns = find_columns(dict.fromkeys(fields.made) | dict(sample), described)
    if fields.repost and columns.repost is None:
        columns = columns._replace(repost=_REPOST)
    else:
        fields.repost = []
    rows = RowReader(header, columns, cells, export.clean, _guessed(columns, chosen, header))
    drops_fields = is_json and not export.keeps_fields
    if not (fields.made or fields.repost or export.notices or drops_fields):
        return columns, rows.post

    def read(row: dict[str, Any], position: int) -> Post | None:
        if row.get("type") in export.notices:
            return None
        fields.fill(row)
        post = rows.post(row, position)
        return post._replace(meta=None) if post and drops_fields else post

    return columns, read


def _guessed(columns: Columns, chosen: Chosen, header: list[str]) -> list[str]:
    """List the columns that were neither chosen nor have a usual name. They also stay under `meta`, as written."""
    roles = (role for role in ("id", "date", "lang", "author") if not getattr(chosen, role))
    return [column for role in roles if (column := getattr(columns, role)) in header and not has_usual_name(column)]


class _Fields:
    """Makes plain columns of an export's fields that are nested, or that have alternatives."""

    def __init__(self, export: Export, header: list[str]) -> None:
        self._header = header
        self._texts: list[str] = []
        self.made: dict[str, list[str]] = {}
        """For each column to make, the paths to try."""
        self.repost = self._present(export.repost)
        """The paths at which only a repost has a value."""

    def _present(self, field: str) -> list[str]:
        paths = (named_column(path, self._header) or path for path in alternatives(field))
        return [path for path in paths if path in self._header or path.partition(".")[0] in self._header]

    def column(self, field: str, *, is_text: bool = False) -> str | None:
        """Return the name of the column that will hold this field, if the rows have it."""
        paths = self._present(field)
        if not paths:
            return None
        name = next((path for path in paths if path in self._header), paths[-1])
        if len(paths) > 1 or name not in self._header:
            self.made[name] = paths
            if is_text:
                self._texts.append(name)
        return name

    def fill(self, row: dict[str, Any]) -> None:
        """Add the columns to one row."""
        if self.repost:
            row[_REPOST] = _first_value(row, self.repost) is not None
        texts = {name: _first_text(row, self.made[name]) for name in self._texts}
        others = {name: _first_value(row, paths) for name, paths in self.made.items() if name not in texts}
        for name in texts:
            row.pop(name.partition(".")[0], None)  # the field that held the text does not go to `meta`
        row.update(texts | others)


def _first_value(row: dict[str, Any], paths: list[str]) -> Any:
    values = (row[path] if path in row else _nested_value(row, path) for path in paths)
    return next((value for value in values if not is_missing(value)), None)


def _nested_value(row: dict[str, Any], path: str) -> Any:
    """Follow a path such as `user.username`. In a CSV file, `user` is the name itself, or an object as it prints."""
    head, _, key = path.partition(".")
    if type(cell := row.get(head)) is not str:
        return value_at(row, path)
    if not cell.startswith("{"):
        return cell
    found = re.search(rf"""['"]{re.escape(key)}['"]: ?(['"])(.*?)\1""", cell)
    return found and found[2]


def _first_text(row: dict[str, Any], paths: list[str]) -> Any:
    """Return the first text that is not empty. A site that has moved its text must not give empty posts."""
    texts = [row[path] or "" if path in row else text_at(row, path) for path in paths]
    if all(text is None for text in texts):
        raise Unreadable(f"it lacks the field {paths[-1]!r}")
    return next(filter(None, texts), "")
