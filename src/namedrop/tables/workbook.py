"""The rows of Excel's and OpenDocument's workbooks."""

import logging
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from namedrop.errors import NamedropError
from namedrop.tables.columns import Vocabulary, cell_text, column_names, is_whole, listed
from namedrop.tables.header import HEADER_SEARCH_ROWS, Header, check_header, find_header, width_of
from namedrop.tables.record import Record, Unreadable
from namedrop.tables.sheet_size import check_size

_log = logging.getLogger("namedrop")


class _Sheet(NamedTuple):
    title: str
    header: Header
    columns: list[str]
    head: list[list[Any]]
    rest: Iterator[list[Any]]


def read_workbook(path: Path, name: str, vocabulary: Vocabulary, sheet: str | None) -> Iterator[Record]:
    """Read the sheet with the clearest header, and any others with the same one."""
    try:
        check_size(path, name)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise NamedropError(f"{name} has no sheet {sheet!r}: pass one of {listed(book.sheet_names)}")
            titles = [sheet] if sheet else book.sheet_names
            sheets = [found for title in titles if (found := _open_sheet(book, title, vocabulary))]
            yield from _read_sheets(sheets, name, vocabulary) if sheets else ()
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise NamedropError(f"{name} is damaged or locked ({error}): save it again, with no password") from error


def _open_sheet(book: Any, title: str, vocabulary: Vocabulary) -> _Sheet | None:
    cells = book.get_sheet_by_name(title, load_merged_cells=False)
    if cells.start is None:
        return None
    rows = cells.iter_rows(empty_as_none=True)
    head = list(islice(rows, HEADER_SEARCH_ROWS))
    header = find_header(head, vocabulary) or _first_widest_row(head)
    return _Sheet(title, header, column_names(head[header.row][: header.width]), head, rows)


def _first_widest_row(rows: list[list[Any]]) -> Header:
    widths = [width_of(row) for row in rows]
    return Header(widths.index(max(widths)), has_main=False, known=0, width=max(*widths, 1), under_gap=False)


def _read_sheets(sheets: list[_Sheet], name: str, vocabulary: Vocabulary) -> Iterator[Record]:
    best = max(sheets, key=lambda sheet: sheet.header.score if sheet.header.known else (False, 0, 0))
    if best.header.known:
        check_header(best.header, best.head, vocabulary, name)
    is_bare_list = not best.header.known and len(best.columns) == 1
    for title, header, columns, head, rest in sheets:
        if columns != best.columns:
            _log.warning("%s: skipped the sheet %r, which has other columns", name, title)
            continue
        skipped = 0 if is_bare_list else header.row + 1
        for number, row in enumerate(islice(chain(head, rest), skipped, None), skipped + 1):
            cells = _named_cells(columns, row)
            unnamed = _cells_beyond(row, len(columns)) if len(row) > len(columns) else None
            if _has_value(cells.values()):
                if unnamed:
                    cells.update(unnamed)
                yield number, cell_text(row[0]) if is_bare_list else cells, None
            elif unnamed:
                yield number, Unreadable("its only values lie outside the table's columns"), str(unnamed)


def _named_cells(columns: list[str], row: list[Any]) -> dict[str, Any]:
    """Give whole numbers as integers, since a workbook has only floats, and empty text as a missing value."""
    cells = dict(zip(columns, row))  # noqa: B905
    for column, cell in cells.items():
        if type(cell) is float and is_whole(cell):
            cells[column] = int(cell)
        elif cell == "":
            cells[column] = None
    return cells


def _has_value(cells: Iterable[Any]) -> bool:
    for cell in cells:  # noqa: SIM110  # any() would slow every row
        if cell is not None and (type(cell) is not str or not cell.isspace()):
            return True
    return False


def _cells_beyond(row: list[Any], width: int) -> dict[str, Any]:
    """Name the filled cells to the right of the header."""
    beyond = row[width:]
    if beyond.count(None) == len(beyond):
        return {}
    filled = {f"column {number}": cell for number, cell in enumerate(beyond, width + 1) if cell_text(cell).strip()}
    return _named_cells(list(filled), list(filled.values()))
