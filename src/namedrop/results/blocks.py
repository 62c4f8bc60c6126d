"""Parts of a table, kept on disk until the last post has shown which columns there are.

A block is a line of JSON that lists its extra columns and its size, and then its rows in a writer's own form.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import orjson

from namedrop.results.cells import Cell
from namedrop.results.json_lines import to_json
from namedrop.results.table import COLUMNS, Extra, MentionTable, check_width, in_order

LONG = "long"
"""Listed among a column's types if it holds an integer that a float would round."""

_MAX_EXACT_IN_FLOAT = 2**53


def as_block(table: MentionTable, rows: bytes) -> bytes:
    """Return the block for a table: its header line, and then `rows`, which the writer has already encoded."""
    columns = range(len(COLUMNS), len(COLUMNS) + len(table.extras))
    type_names = [_type_names([row[column] for row in table.rows]) for column in columns]
    return b"".join([to_json([table.extras, type_names, len(rows)]), b"\n", rows])


def _type_names(cells: list[Cell]) -> list[str]:
    names = sorted(kind.__name__ for kind in set(map(type, cells)) - {type(None)})
    has_long = "int" in names and any(isinstance(cell, int) and abs(cell) > _MAX_EXACT_IN_FLOAT for cell in cells)
    return names + [LONG] * has_long


def read_extras(spool: Path) -> dict[Extra, set[str]]:
    """Return the extra columns of the whole table, each with the names of the types that it holds."""
    types: dict[Extra, set[str]] = {}
    with spool.open("rb") as file:
        while line := file.readline():
            extras, type_names, size = orjson.loads(line)
            for (origin, name), names in zip(extras, type_names, strict=True):
                types.setdefault((origin, name), set()).update(names)
            check_width(len(types))
            file.seek(size, os.SEEK_CUR)
    return {extra: types[extra] for extra in in_order(types)}


def read_blocks(spool: Path) -> Iterator[tuple[list[Extra], bytes]]:
    """Yield each block's extra columns and encoded rows."""
    with spool.open("rb") as file:
        while line := file.readline():
            extras, _, size = orjson.loads(line)
            yield [(origin, name) for origin, name in extras], file.read(size)


def read_tables(spool: Path) -> Iterator[MentionTable]:
    """Yield each block as a table. Its rows must be encoded as JSON."""
    return (MentionTable(extras, orjson.loads(rows)) for extras, rows in read_blocks(spool))
