"""Results as an Excel workbook."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from namedrop.results.blocks import as_block, read_extras, read_tables
from namedrop.results.cells import Cell
from namedrop.results.json_lines import to_json
from namedrop.results.result import Result
from namedrop.results.table import COLUMNS, OVERFLOW, MentionTable, mention_table

SHEET_ROWS = 1_048_576
CELL_LENGTH = 32_767
"""In UTF-16 units, of which an emoji takes two."""

_ALWAYS_FITS = CELL_LENGTH // 2  # in code points
_EXACT_INTEGER_LIMIT = 10**15  # Excel keeps 15 digits of a number
_SECONDS_PER_DAY = 86_400
_DATE = list(COLUMNS).index("created_at")
_DAY_ZERO = datetime(1899, 12, 30)
_FIRST_CORRECT_DAY = 61  # Excel takes 1900 for a leap year
_WIDTHS = {"id": 21, "created_at": 19, "author": 16, "text": 70, "mention": 22, "type": 15, "entry_name": 26}


def render(results: Sequence[Result]) -> bytes:
    """Render a batch of results as a block of JSON rows."""
    table = _with_overflow(mention_table(results))
    return as_block(table, to_json(table.rows))


def _with_overflow(table: MentionTable) -> MentionTable:
    """Continue text that is too long for a cell in the columns `text_2`, `text_3` and so on."""
    names = table.columns
    overflow_columns: dict[str, int] = {}
    for row in table.rows:
        too_long = [column for column, cell in enumerate(row) if isinstance(cell, str) and len(cell) > _ALWAYS_FITS]
        for column in too_long:
            row[column], *rest = _split_into_cells(str(row[column]))
            for number, part in enumerate(rest, 2):
                overflow = overflow_columns.setdefault(f"{names[column]}_{number}", len(names) + len(overflow_columns))
                row += [None] * (overflow + 1 - len(row))
                row[overflow] = part
    if overflow_columns:
        for row in table.rows:
            row += [None] * (len(names) + len(overflow_columns) - len(row))
    return MentionTable([*table.extras, *[(OVERFLOW, name) for name in overflow_columns]], table.rows)


def _split_into_cells(text: str) -> list[str]:
    parts = []
    while text:
        units = text[:CELL_LENGTH].encode("utf-16-le")[: 2 * CELL_LENGTH]
        parts.append(units.decode("utf-16-le", "ignore"))  # half an emoji is left for the next part
        text = text[len(parts[-1]) :]
    return parts


def assemble(spool: Path, file: BinaryIO) -> str | None:
    """Write the workbook. Return a note for the user if the rows need more than one sheet."""
    extras = list(read_extras(spool))
    header = MentionTable(extras, []).columns
    book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": spool.parent, "use_zip64": True})
    date = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    sheet, number = _add_sheet(book, header), 1
    for table in read_tables(spool):
        for row in table.rows_under(extras):
            if number == SHEET_ROWS:
                sheet, number = _add_sheet(book, header), 1
            if isinstance(time := row[_DATE], str):
                days = (datetime.fromisoformat(time[:-1]) - _DAY_ZERO).total_seconds() / _SECONDS_PER_DAY
                if days >= _FIRST_CORRECT_DAY:
                    sheet.write_number(number, _DATE, days, date)
                    row[_DATE] = None
            _write_row(sheet, number, row)
            number += 1
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError that it wraps
    if (sheets := len(book.worksheets())) > 1:
        return f"An Excel sheet holds {SHEET_ROWS:,} rows, so the results are on {sheets} sheets."
    return None


def _add_sheet(book: Any, header: list[str]) -> Any:
    number = len(book.worksheets()) + 1
    sheet = book.add_worksheet("Mentions" if number == 1 else f"Mentions {number}")
    sheet.freeze_panes(1, 0)
    for name, width in _WIDTHS.items():
        sheet.set_column(header.index(name), header.index(name), width)
    _write_row(sheet, 0, header)
    return sheet


def _write_row(sheet: Any, number: int, row: Sequence[Cell]) -> None:
    for column, cell in enumerate(row):
        if cell is None:
            continue
        if isinstance(cell, str):
            if cell.endswith("</r>") and cell.startswith("<r>"):  # XlsxWriter would copy it into the sheet as markup
                sheet.write_rich_string(number, column, cell[0], cell[1], cell[2:])
            else:
                sheet.write_string(number, column, cell)
        elif isinstance(cell, bool):
            sheet.write_boolean(number, column, cell)
        elif isinstance(cell, int) and abs(cell) >= _EXACT_INTEGER_LIMIT:
            sheet.write_string(number, column, str(cell))
        else:
            sheet.write_number(number, column, cell)
