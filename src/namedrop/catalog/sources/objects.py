"""Entries from what a program holds: names, data frames, mappings and dicts."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from namedrop.catalog.entry import Entry, with_kind
from namedrop.catalog.sources.cells import CommaRule, split_names
from namedrop.catalog.sources.columns import VOCABULARY, EntryColumns
from namedrop.errors import NamedropError
from namedrop.tables.columns import column_key, listed
from namedrop.tables.record import Unreadable

_SAMPLE_ROWS = 200
_NAME_KEYS = {"name", "title"}


def entries_in(given: Any, kind: str) -> Iterator[Entry]:
    """Yield the entries of a data frame, a mapping, or an iterable of names, entries and dicts."""
    if (rows := _frame_rows(given)) is not None:
        # Whatever the header of a frame's only column, it is not a name.
        return _from_rows(rows, kind, next(iter(rows[0])) if rows and len(rows[0]) == 1 else None)
    if isinstance(given, Mapping):
        if _holds_columns(given):
            return _from_rows(_rows_of_columns(_plain_row(given)), kind)
        return _from_mapping(given, kind)
    return _from_items(given, kind)


def _frame_rows(frame: Any) -> list[dict[str, Any]] | None:
    """List the rows of a pandas, Polars or Arrow table, without importing its library."""
    if not hasattr(type(frame), "columns"):
        return None
    if hasattr(frame, "reset_index"):
        # After `set_index("title")`, the names are in the index.
        if all(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index()
        rows = frame.to_dict("records")
    elif to_rows := getattr(type(frame), "to_dicts", None) or getattr(type(frame), "to_pylist", None):
        rows = to_rows(frame)
    else:
        raise NamedropError(f"Catalog cannot read a {type(frame).__name__}: collect it as a pandas or Polars frame")
    return list(map(_plain_row, rows))


def _holds_columns(given: Mapping[Any, Any]) -> bool:
    """Tell whether a mapping's keys are headers and not names. A long list of names may hold a Band or a Title."""
    headers = VOCABULARY.main | VOCABULARY.others
    known = sum(column_key(str(key)) in headers for key in given)
    return not _NAME_KEYS.isdisjoint(given) or 0 < len(given) <= 2 * known


def _rows_of_columns(columns: dict[str, Any]) -> list[dict[str, Any]]:
    lengths = {len(cells) if type(cells) is list else None for cells in columns.values()}
    if None in lengths or len(lengths) > 1:
        raise NamedropError(
            f"the keys {listed(list(columns))} read as headers, but do not hold equally long lists: "
            'pass rows, as in [{"name": "Heat", "aliases": ["Fuego"]}]'
        )
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def _from_mapping(given: Mapping[Any, Any], kind: str) -> Iterator[Entry]:
    for name, value in given.items():
        value = _plain(value)
        if isinstance(value, Entry):
            yield with_kind(value, kind)
        elif isinstance(value, Mapping):
            row = _plain_row(value)
            # The key of a row that has its own name is its id.
            key_column = "name" if _NAME_KEYS.isdisjoint(map(str.lower, row)) else "id"
            yield from _from_rows([{key_column: name} | row], kind)
        elif isinstance(value, str | list | None):
            yield Entry(name, type=kind, aliases=tuple(alias for alias in split_names(value) if alias != name))
        else:
            raise NamedropError(f"{name!r} maps to {value!r}: map each name to its aliases, or pass only the keys")


def _from_items(items: Iterable[Any], kind: str) -> Iterator[Entry]:
    rows: list[dict[str, Any]] = []
    for item in items:
        if isinstance(item, Mapping):
            rows.append(_plain_row(item))
            continue
        if rows:
            yield from _from_rows(rows, kind)
            rows = []
        yield with_kind(item, kind) if isinstance(item, Entry) else Entry(item, type=kind)
    yield from _from_rows(rows, kind)


def _from_rows(rows: list[dict[str, Any]], kind: str, name_column: str | None = None) -> Iterator[Entry]:
    """Read rows as those of a file are read."""
    readers: dict[tuple[str, ...], EntryColumns] = {}
    commas = CommaRule(lambda: rows)
    for number, row in enumerate(rows, 1):
        try:
            if (keys := tuple(row)) not in readers:
                alike = [other for other in rows[:_SAMPLE_ROWS] if other.keys() == row.keys()]
                readers[keys] = EntryColumns(list(keys), alike or [row], kind, name_column, commas)
            if entry := readers[keys].entry(row):
                yield entry
        except Unreadable as error:
            raise NamedropError(f"the catalog's row {number} cannot be read: {error}") from None


def _plain_row(row: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(column): _plain(cell) for column, cell in row.items()}


def _plain(cell: Any) -> Any:
    """Give a cell as JSON would have it: a list for any sequence, and None for NaN, NaT and NA."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, set | frozenset):
        return sorted(cell, key=str)
    if isinstance(cell, Iterable) and not isinstance(cell, bytes | Mapping):
        return [_plain(item) for item in cell]
    is_missing = type(cell).__name__ == "NAType" or cell != cell
    return None if is_missing else cell.item() if isinstance(cell, np.number | np.bool) else cell
