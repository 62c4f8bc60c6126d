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

_DATE = list(COLUMNS).index("created_at")
_DAY_ZERO = datetime(1899, 12, 30)
_FIRST_TRUE_DAY = 61  # Excel takes 1900 for a leap year
_WIDTHS = {"id": 21, "created_at": 19, "author": 16, "text": 70, "mention": 22, "type": 15, "entry_name": 26}


def render(results: Sequence[Result]) -> bytes:
    table = _with_overflow(mention_table(results))
    return as_block(table, to_json(table.rows))


def _with_overflow(table: MentionTable) -> MentionTable:
    """Text too long for a cell goes on in the columns `text_2`, `text_3`..."""
    names = table.columns
    places: dict[str, int] = {}
    for row in table.rows:
        for place in [at for at, cell in enumerate(row) if isinstance(cell, str) and len(cell) > CELL_LENGTH // 2]:
            row[place], *rest = _cut(str(row[place]))
            for number, part in enumerate(rest, 2):
                further = places.setdefault(f"{names[place]}_{number}", len(names) + len(places))
                row += [None] * (further + 1 - len(row))
                row[further] = part
    if places:
        for row in table.rows:
            row += [None] * (len(names) + len(places) - len(row))
    return MentionTable([*table.extras, *[(OVERFLOW, name) for name in places]], table.rows)


def _cut(text: str) -> list[str]:
    parts = []
    while text:
        units = text[:CELL_LENGTH].encode("utf-16-le")[: 2 * CELL_LENGTH]
        parts.append(units.decode("utf-16-le", "ignore"))  # half an emoji is left for the next part
        text = text[len(parts[-1]) :]
    return parts


def assemble(spool: Path, file: BinaryIO) -> str | None:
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
                days = (datetime.fromisoformat(time[:-1]) - _DAY_ZERO).total_seconds() / 86_400
                if days >= _FIRST_TRUE_DAY:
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
    for place, cell in enumerate(row):
        if cell is None:
            continue
        if isinstance(cell, str):
            if cell.endswith("</r>") and cell.startswith("<r>"):  # XlsxWriter would copy it into the sheet as markup
                sheet.write_rich_string(number, place, cell[0], cell[1], cell[2:])
            else:
                sheet.write_string(number, place, cell)
        elif isinstance(cell, bool):
            sheet.write_boolean(number, place, cell)
        elif isinstance(cell, int) and abs(cell) >= 10**15:  # Excel keeps 15 digits of a number
            sheet.write_string(number, place, str(cell))
        else:
            sheet.write_number(number, place, cell)
