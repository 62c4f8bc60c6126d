"""Parts of a table, kept on disk until the last post has shown which columns there are.

A block is a line of JSON that lists its further columns and its size, and then its rows in a writer's own form.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import orjson

from namedrop.results.cells import Cell
from namedrop.results.json_lines import to_json
from namedrop.results.table import COLUMNS, Extra, MentionTable, check_width, in_order

LONG = "long"
"""Stands among a column's types for an integer that a float would round."""


def as_block(table: MentionTable, rows: bytes) -> bytes:
    places = range(len(COLUMNS), len(COLUMNS) + len(table.extras))
    held = [_type_names([row[place] for row in table.rows]) for place in places]
    return b"".join([to_json([table.extras, held, len(rows)]), b"\n", rows])


def _type_names(cells: list[Cell]) -> list[str]:
    names = sorted(kind.__name__ for kind in set(map(type, cells)) - {type(None)})
    has_long = "int" in names and any(isinstance(cell, int) and abs(cell) > 2**53 for cell in cells)
    return names + [LONG] * has_long


def read_extras(spool: Path) -> dict[Extra, set[str]]:
    """The further columns of the whole table, each with the names of the types that it holds."""
    types: dict[Extra, set[str]] = {}
    with spool.open("rb") as file:
        while line := file.readline():
            extras, held, size = orjson.loads(line)
            for (origin, name), names in zip(extras, held, strict=True):
                types.setdefault((origin, name), set()).update(names)
            check_width(len(types))
            file.seek(size, os.SEEK_CUR)
    return {extra: types[extra] for extra in in_order(types)}


def read_blocks(spool: Path) -> Iterator[tuple[list[Extra], bytes]]:
    with spool.open("rb") as file:
        while line := file.readline():
            extras, _, size = orjson.loads(line)
            yield [(origin, name) for origin, name in extras], file.read(size)


def read_tables(spool: Path) -> Iterator[MentionTable]:
    """The blocks whose rows are JSON."""
    return (MentionTable(extras, orjson.loads(rows)) for extras, rows in read_blocks(spool))
