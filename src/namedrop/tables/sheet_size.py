"""Refuse a workbook that would fill the memory.

A sheet is held as one block, from its first cell to its last. So a single cell far from the table costs as much as
if all the cells between were filled.
"""

import re
import struct
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from namedrop.errors import NamedropError

MAX_WORKBOOK_BYTES = 2_000_000_000
"""Unpacked."""

_SPARE_CELLS = 4_000_000
"""A block of this many cells is always allowed. A larger one needs a byte of the sheet's data for each cell."""

_PIECE = 1 << 20
_LETTERS = 26

_WIDE_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d')
_ROW_NUMBER = re.compile(rb' r="[A-Z]*(\d{1,7})"')
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"[^<>]*+(?<!/)>(?!</)')
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*+)>")
_ODS_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated="(\d{1,9})"')

_XLSB_ROW, _XLSB_DIMENSIONS = 0, 148
_XLSB_FILLED_CELLS = range(2, 12)
_XLSB_RANGE = struct.Struct("<4I")


class _Cell(NamedTuple):
    """A cell's place, counted from 1."""

    row: int
    column: int

    def __str__(self) -> str:
        letters, column = "", self.column
        while column:
            column, letter = divmod(column - 1, _LETTERS)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.row}"


def check_size(path: Path, name: str) -> None:
    """Raise NamedropError for a zip archive that is no workbook, or that is too large to read."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as package:
        if not {"[Content_Types].xml", "mimetype"} & set(package.namelist()):
            raise NamedropError(f"{name} is a zip archive: unzip it, and pass the folder")
        if sum(member.file_size for member in package.infolist()) > MAX_WORKBOOK_BYTES:
            raise NamedropError(f"{name} unpacks to over {MAX_WORKBOOK_BYTES // 10**9} GB: save it as CSV")
        for member in package.infolist():
            room = max(_SPARE_CELLS, member.file_size)
            if member.filename == "content.xml":
                far = _first_beyond(room, _ods_cells(_pieces(package, member)))
            elif re.search(r"worksheets/[^/]+\.xml$", member.filename) and _area(_pieces(package, member)) > room:
                far = _first_beyond(room, _xlsx_cells(_pieces(package, member)))
            elif re.search(r"worksheets/sheet[^/]*\.bin$", member.filename):
                far = _first_beyond(room, _xlsb_cells(package, member, room))
            else:
                continue
            if far:
                raise NamedropError(
                    f"{name} has a value in cell {far}, so far from the others that the sheet is too large to read: "
                    "delete the stray cells, or copy the table to a new workbook"
                )


def _pieces(package: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Yield the XML in pieces that end between tags."""
    rest = b""
    with package.open(member) as file:
        while piece := file.read(_PIECE):
            whole, mark, last = (rest + piece).rpartition(b"<")
            rest = (mark + last)[:_PIECE]
            yield whole
    yield rest


def _area(pieces: Iterator[bytes]) -> int:
    """Bound a sheet's cells quickly. Cells that only have a style count here, though they take no memory."""
    rows, columns = 1, _LETTERS
    for piece in pieces:
        columns = max([columns, *map(_column_number, set(_WIDE_COLUMN.findall(piece)))])
        if last := _ROW_NUMBER.match(piece, max(piece.rfind(b' r="'), 0)):
            rows = max(rows, int(last[1]))
    return rows * columns


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * _LETTERS + letter - ord("A") + 1
    return number


def _xlsx_cells(pieces: Iterator[bytes]) -> Iterator[_Cell]:
    for piece in pieces:
        yield from (_Cell(int(row), _column_number(letters)) for letters, row in _FILLED_CELL.findall(piece))


def _ods_cells(pieces: Iterator[bytes]) -> Iterator[_Cell | None]:
    """Yield the filled cells, and None where a sheet starts. OpenDocument counts repeats, and names no places."""
    row = column = 0
    for piece in pieces:
        for tag, attributes in _ODS_TAG.findall(piece):
            repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
            if tag == b"table":
                row = 0
                yield None
            elif tag == b"table-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"value-type" in attributes:
                    yield _Cell(row, column)


def _xlsb_cells(package: zipfile.ZipFile, member: zipfile.ZipInfo, room: int) -> Iterator[_Cell]:
    """Yield the filled cells of a binary sheet, unless the range that it declares at its start fits in `room`."""
    row = 0
    with package.open(member) as file:
        while (kind := _xlsb_number(file)) is not None:
            record = file.read(_xlsb_number(file) or 0)
            if kind == _XLSB_DIMENSIONS and len(record) == _XLSB_RANGE.size:
                _, last_row, _, last_column = _XLSB_RANGE.unpack(record)
                if (last_row + 1) * (last_column + 1) <= room:
                    return
            elif kind == _XLSB_ROW:
                row = int.from_bytes(record[:4], "little")
            elif kind in _XLSB_FILLED_CELLS:
                yield _Cell(row + 1, int.from_bytes(record[:4], "little") + 1)


def _xlsb_number(file: IO[bytes]) -> int | None:
    """Read a record's type or length, which has seven bits in each of up to four bytes. The file's end gives None."""
    number = 0
    for shift in (0, 7, 14, 21):
        if not (byte := file.read(1)):
            return None
        number |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            break
    return number


def _first_beyond(room: int, cells: Iterator[_Cell | None]) -> _Cell | None:
    """Return the cell to blame, if the cells make a block of more than `room`."""
    lowest = widest = _Cell(0, 0)
    for cell in cells:
        if cell is None:
            lowest = widest = _Cell(0, 0)
            continue
        is_jump = cell.row > 2 * lowest.row or cell.column > widest.column
        lowest = max(lowest, cell)
        widest = cell if cell.column > widest.column else widest
        if lowest.row * widest.column > room:
            return cell if is_jump else widest
    return None
