"""Parquet's rows, in batches that stay small however long a value the file repeats."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from namedrop.errors import NamedropError
from namedrop.tables.record import Record

_BATCH_ROWS = 1024
_BATCH_BYTES = 16_000_000
_MAX_ROW_BYTES = 64_000_000
_USUAL_ROW_BYTES = 20_000
_MIN_DELTA_BATCH_ROWS = 64
_MAX_EXPANSION = 5_000
"""How many times its own size a file may unpack to. Rows of a usual size do not count."""


def read_parquet(path: Path, name: str) -> Iterator[Record]:
    """Yield each row as a dict."""
    room = max(_MAX_ROW_BYTES, _MAX_EXPANSION * path.stat().st_size)
    number = 0
    try:
        for batch in _batches(path, name):
            room -= max(batch.nbytes - _USUAL_ROW_BYTES * batch.num_rows, 0)
            if room < 0:
                raise _too_large(name)
            names, columns = batch.schema.names, [column.to_pylist() for column in _in_microseconds(batch).columns]
            for cells in zip(*columns, strict=True):
                number += 1
                yield number, dict(zip(names, cells)), None  # noqa: B905
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0]
        raise NamedropError(f"{name} is cut short or damaged ({cause}): fetch or copy it again") from error


def _too_large(name: str) -> NamedropError:
    return NamedropError(f"{name} repeats or packs values of great length: save it without those rows or columns")


def _batches(path: Path, name: str) -> Iterator[Any]:
    options = {"pre_buffer": False, "buffer_size": 1 << 20}
    with pyarrow.parquet.ParquetFile(path, **options) as file:
        metadata = file.metadata
        texts = [
            index for index in range(metadata.num_columns) if file.schema.column(index).physical_type == "BYTE_ARRAY"
        ]
        with pyarrow.parquet.ParquetFile(path, metadata=metadata, read_dictionary=texts, **options) as packed:
            for group in range(metadata.num_row_groups):
                row_bytes = _row_bytes(packed, group, name)
                rows = max(1, min(_BATCH_ROWS, _BATCH_BYTES // max(row_bytes, 1)))
                for batch in file.iter_batches(batch_size=rows, row_groups=[group], use_threads=False):
                    yield _without_dictionaries(batch)


def _row_bytes(packed: Any, group: int, name: str) -> int:
    """Estimate a row of one row group, were each of its cells the longest value in its column's dictionary."""
    metadata = packed.metadata.row_group(group)
    rows = max(metadata.num_rows, 1)
    chunks = [metadata.column(index) for index in range(metadata.num_columns)]
    size: int = sum(max(chunk.total_uncompressed_size, chunk.num_values) for chunk in chunks) // rows
    for chunk in chunks:
        if size <= _MAX_ROW_BYTES and chunk.physical_type == "BYTE_ARRAY":
            size += _longest_repeated(packed, group, chunk) * max(chunk.num_values // rows, 1)
    if size > _MAX_ROW_BYTES:
        raise _too_large(name)
    return size


def _longest_repeated(packed: Any, group: int, chunk: Any) -> int:
    """Return the length of the longest value that a column may store once and give many times."""
    stored: int = chunk.total_uncompressed_size
    if "DELTA_BYTE_ARRAY" in chunk.encodings:  # each value may repeat the last, and their lengths are not listed
        return min(stored, _BATCH_BYTES // _MIN_DELTA_BATCH_ROWS)
    if not chunk.has_dictionary_page or stored * _BATCH_ROWS < _BATCH_BYTES:
        return stored if chunk.has_dictionary_page else 0
    # The first row comes with the whole dictionary.
    first = next(packed.iter_batches(1, [group], [chunk.path_in_schema], use_threads=False), None)
    return max(map(_longest_in, first.columns), default=0) if first is not None else 0


def _longest_in(array: Any) -> int:
    import pyarrow.compute

    if pyarrow.types.is_dictionary(array.type):
        return pyarrow.compute.max(pyarrow.compute.binary_length(array.dictionary)).as_py() or 0
    if pyarrow.types.is_struct(array.type):
        return max(map(_longest_in, array.flatten()), default=0)
    return _longest_in(array.values) if pyarrow.types.is_nested(array.type) else 0


def _without_dictionaries(batch: Any) -> Any:
    """Unpack categorical columns, so that the batch's size is that of its rows."""
    columns = [
        column.dictionary_decode() if pyarrow.types.is_dictionary(column.type) else column for column in batch.columns
    ]
    return pyarrow.RecordBatch.from_arrays(columns, batch.schema.names)


def _in_microseconds(batch: Any) -> Any:
    """Cut the nanoseconds that pandas and Spark write, which a datetime cannot hold."""
    if not any(map(pyarrow.types.is_timestamp, batch.schema.types)):
        return batch
    fields = [
        field.with_type(pyarrow.timestamp("us")) if pyarrow.types.is_timestamp(field.type) else field
        for field in batch.schema
    ]
    return batch.cast(pyarrow.schema(fields), safe=False)
