"""A small file cannot fill the memory."""

import struct
import zipfile
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter

from namedrop import NamedropError, Post, read_posts
from namedrop.tables import parquet
from namedrop.tables.sheet_size import check_size

FILES = Path(__file__).parents[1] / "posts" / "exports"


def workbook(path, cell, value="x"):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "hi"])
        sheet.write(cell, value, book.add_format({"bold": True}))
    return path


@pytest.mark.parametrize(("name", "cell"), [("stray_cell.xlsx", "XFD5000"), ("stray_far_cell.xlsx", "XFD1048576")])
def test_a_far_cell_is_named(tmp_path, name, cell):
    with pytest.raises(NamedropError, match=f"cell {cell}, so far"):
        list(read_posts(FILES / name))
    with zipfile.ZipFile(FILES / name) as old, zipfile.ZipFile(path := tmp_path / name, "w") as new:
        for member in old.namelist():
            new.writestr(member, old.read(member).replace(f'ref="A1:{cell}"'.encode(), b'ref="A1:B2"'))
    with pytest.raises(NamedropError, match=f"cell {cell}, so far"):
        list(read_posts(path))


def test_a_far_cell_in_opendocument_is_named(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
    rows = (
        f'<table:table-row>{cell}</table:table-row><table:table-row table:number-rows-repeated="49998"/>'
        f'<table:table-row><table:table-cell table:number-columns-repeated="701"/>{cell}</table:table-row>'
    )
    with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("content.xml", f"<table:table>{rows}</table:table>")
    with pytest.raises(NamedropError, match="cell ZZ50000, so far"):
        list(read_posts(path))


def binary_workbook(path, last_cell_type):
    """Write the records of a sheet with a number in A1, and a cell of this type in ZZ50000."""
    sheet = b"\x94\x01\x10" + struct.pack("<4I", 0, 49_999, 0, 701)
    for row, column, cell_type in ((0, 0, 2), (49_999, 701, last_cell_type)):
        sheet += struct.pack("<BBI13x", 0, 17, row) + struct.pack("<BBI8x", cell_type, 12, column)
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("[Content_Types].xml", "")
        package.writestr("xl/worksheets/sheet1.bin", sheet)
    return path


def test_a_far_cell_in_a_binary_workbook_is_named(tmp_path):
    with pytest.raises(NamedropError, match="cell ZZ50000, so far"):
        list(read_posts(binary_workbook(tmp_path / "a.xlsb", last_cell_type=2)))
    check_size(binary_workbook(tmp_path / "blank.xlsb", last_cell_type=1), "blank.xlsb")


def test_a_far_cell_with_only_a_style_is_harmless(tmp_path):
    assert list(read_posts(workbook(tmp_path / "a.xlsx", "XFD1048576", None))) == [Post("hi", "1")]


def test_a_nearer_stray_cell_makes_no_post_and_no_columns(tmp_path):
    bad = []
    assert list(read_posts(workbook(tmp_path / "a.xlsx", "ZZ500"), on_bad=bad.append)) == [Post("hi", "1")]
    assert [(record.line, record.raw) for record in bad] == [(500, "{'column 702': 'x'}")]
    assert list(read_posts(workbook(tmp_path / "b.xlsx", "ZZ2"))) == [Post("hi", "1", meta={"column 702": "x"})]


@pytest.fixture
def batch_sizes(monkeypatch):
    sizes, convert = [], parquet._in_microseconds
    monkeypatch.setattr(parquet, "_in_microseconds", lambda batch: sizes.append(batch.nbytes) or convert(batch))
    return sizes


def repeated(length, rows=1100):
    return pyarrow.DictionaryArray.from_arrays([0] * rows, ["x" * length])


@pytest.mark.parametrize("shape", ["text", "other column", "struct", "list"])
def test_parquet_that_repeats_a_long_value(tmp_path, batch_sizes, shape):
    column = repeated(900_000)
    if shape == "struct":
        column = pyarrow.StructArray.from_arrays([column], ["inner"])
    elif shape == "list":
        column = pyarrow.ListArray.from_arrays(list(range(1101)), column)
    table = pyarrow.table({"text": column} if shape == "text" else {"text": ["hi"] * 1100, "other": column})
    pyarrow.parquet.write_table(table, path := tmp_path / "a.parquet", compression="zstd", store_schema=shape == "text")
    with pytest.raises(NamedropError, match="values of great length"):
        sum(1 for _ in read_posts(path))
    assert max(batch_sizes) < 20_000_000


def test_the_records_set_aside_from_such_a_file_are_cut(batch_sizes):
    bad = []
    with pytest.raises(NamedropError, match="values of great length"):
        list(read_posts(FILES / "dictionary_encoded.parquet", on_bad=bad.append))
    assert max(batch_sizes) < 20_000_000
    assert max(len(record.raw) for record in bad) < 2000


def test_parquet_that_repeats_a_post_is_read_whole(tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"text": repeated(10_000, 8000)}), path := tmp_path / "a.parquet")
    assert sum(len(post.text) for post in read_posts(path)) == 80_000_000
