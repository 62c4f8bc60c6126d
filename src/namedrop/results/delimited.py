"""Results as CSV or TSV."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from namedrop.results.blocks import as_block, read_blocks, read_extras
from namedrop.results.cells import Cell, spreadsheet_safe
from namedrop.results.result import Result
from namedrop.results.table import MentionTable, mention_table


def delimited_rows(rows: Iterable[Iterable[Cell]], delimiter: str = ",") -> bytes:
    """Encode rows in UTF-8, escaping the cells that a spreadsheet would run as formulas."""
    return _encode_rows((map(spreadsheet_safe, row) for row in rows), delimiter)


def render(results: Sequence[Result], delimiter: str) -> bytes:
    """Render a batch of results as a block of delimited rows."""
    table = mention_table(results)
    return as_block(table, delimited_rows(table.rows, delimiter))


def assemble(spool: Path, file: BinaryIO, delimiter: str) -> None:
    """Write the header and then every block's rows, laid out for the columns of the whole table."""
    extras = list(read_extras(spool))
    file.write(codecs.BOM_UTF8)  # without it, Excel garbles accents and emoji
    file.write(delimited_rows([MentionTable(extras, []).columns], delimiter))
    for block_extras, rows in read_blocks(spool):
        if block_extras != extras:
            csv.field_size_limit(max(csv.field_size_limit(), len(rows)))
            cells: list[Any] = list(csv.reader(io.StringIO(rows.decode(), newline=""), delimiter=delimiter))
            rows = _encode_rows(MentionTable(block_extras, cells).rows_under(extras), delimiter)
        file.write(rows)


def _encode_rows(rows: Iterable[Iterable[Cell]], delimiter: str) -> bytes:
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()
