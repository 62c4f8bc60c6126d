"""Spreadsheets and Parquet."""

import logging
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from namedrop.errors import NamedropError
from namedrop.tables.columns import (
    HEADER_SEARCH_ROWS,
    Vocabulary,
    cell_text,
    column_names,
    find_header,
    is_whole,
    listed,
)
from namedrop.tables.record import Record

MAX_WORKBOOK_BYTES = 2_000_000_000
"""Unpacked. A sheet is held in memory while it is read."""

_log = logging.getLogger("namedrop")


def read_workbook(path: Path, name: str, vocabulary: Vocabulary, sheet: str | None) -> Iterator[Record]:
    """The sheet with the clearest header, and any others with the same one."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_package(path, name)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise NamedropError(f"{name} has no sheet {sheet!r}: pass one of {listed(book.sheet_names)}")
            yield from _read_sheets(book, [sheet] if sheet else book.sheet_names, name, vocabulary)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise NamedropError(f"{name} is damaged or locked ({error}): save it again, with no password") from error


def _check_package(path: Path, name: str) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as package:
        if not {"[Content_Types].xml", "mimetype"} & set(package.namelist()):
            raise NamedropError(f"{name} is a zip archive: unzip it, and pass the folder")
        if sum(member.file_size for member in package.infolist()) > MAX_WORKBOOK_BYTES:
            raise NamedropError(f"{name} unpacks to over {MAX_WORKBOOK_BYTES // 10**9} GB: save it as CSV")


def _read_sheets(book: Any, titles: list[str], name: str, vocabulary: Vocabulary) -> Iterator[Record]:
    sheets = []
    for title in titles:
        cells = book.get_sheet_by_name(title, load_merged_cells=False)
        if cells.start is not None:
            rows = cells.iter_rows()
            head = list(islice(rows, HEADER_SEARCH_ROWS))
            score, index = find_header(head, vocabulary) or ((False, 0, 0), _first_full_row(head))
            sheets.append((score, title, index, column_names(head[index]), chain(head, rows)))
    if not sheets:
        return
    best_score, _, _, best_columns, _ = max(sheets, key=lambda sheet: sheet[0])
    is_bare_list = not best_score[1] and len(best_columns) == 1
    for _, title, index, columns, rows in sheets:
        if columns != best_columns:
            _log.warning("%s: passed over the sheet %r, which has other columns", name, title)
            continue
        skipped = 0 if is_bare_list else index + 1
        for number, row in enumerate(islice(rows, skipped, None), skipped + 1):
            if any(cell_text(cell).strip() for cell in row):
                values = map(_cell_value, row)
                yield number, cell_text(row[0]) if is_bare_list else dict(zip(columns, values, strict=False)), None


def _cell_value(cell: Any) -> Any:
    """A workbook gives every number as a float, and a blank cell as empty text."""
    if cell == "":
        return None
    return int(cell) if type(cell) is float and is_whole(cell) else cell


def _first_full_row(rows: list[list[Any]]) -> int:
    return max(range(len(rows)), key=lambda index: sum(cell != "" for cell in rows[index]))


def read_parquet(path: Path, name: str) -> Iterator[Record]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
            batches = file.iter_batches(batch_size=1024, use_threads=False)
            rows = chain.from_iterable(_in_microseconds(batch, pyarrow).to_pylist() for batch in batches)
            for number, row in enumerate(rows, 1):
                yield number, row, None
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0]
        raise NamedropError(f"{name} is cut short or damaged ({cause}): fetch or copy it again") from error


def _in_microseconds(batch: Any, pyarrow: Any) -> Any:
    """pandas and Spark write nanoseconds, which a datetime cannot hold."""
    fields = [
        field.with_type(pyarrow.timestamp("us")) if pyarrow.types.is_timestamp(field.type) else field
        for field in batch.schema
    ]
    return batch.cast(pyarrow.schema(fields), safe=False)
