"""Results as Parquet."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from namedrop.results.blocks import LONG, as_block, read_extras, read_tables
from namedrop.results.cells import Cell
from namedrop.results.json_lines import to_json
from namedrop.results.result import Result
from namedrop.results.table import COLUMNS, MentionTable, mention_table

_ROW_GROUP_BYTES = 8 << 20
_TYPES = {"bool": pa.bool_(), "int": pa.int64(), "float": pa.float64(), "str": pa.string()}


def render(results: Sequence[Result]) -> bytes:
    """Render a batch of results as a block of JSON rows."""
    table = mention_table(results)
    return as_block(table, to_json(table.rows))


def assemble(spool: Path, file: BinaryIO) -> None:
    """Write the Parquet file, with one type for each column across all blocks."""
    type_names = read_extras(spool)
    extras = list(type_names)
    types = [_TYPES[kind.__name__] for kind in COLUMNS.values()] + [
        _common_type(names) for names in type_names.values()
    ]
    types[list(COLUMNS).index("created_at")] = pa.timestamp("ms", "UTC")
    schema = pa.schema(zip(MentionTable(extras, []).columns, types, strict=True))
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        group: list[Any] = []
        for table in read_tables(spool):
            columns = zip(*table.rows_under(extras), strict=True)
            group.append(pa.record_batch(list(map(_as_array, columns, types)), schema=schema))
            if sum(batch.nbytes for batch in group) >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group = []
        if group:
            writer.write_table(pa.Table.from_batches(group))


def _common_type(names: set[str]) -> Any:
    """Choose a column's type. Mixed values are text, unless a float holds them all."""
    if names == {"int", "float"}:
        return pa.float64()
    if names and names <= {"int", LONG}:
        return pa.int64()
    return _TYPES[next(iter(names))] if len(names) == 1 else pa.string()


def _as_array(cells: Sequence[Cell], kind: Any) -> Any:
    if pa.types.is_timestamp(kind):
        return pa.array(cells, pa.string()).cast(kind)
    if pa.types.is_string(kind):
        cells = [cell if cell is None or isinstance(cell, str) else to_json(cell).decode() for cell in cells]
    return pa.array(cells, kind)
