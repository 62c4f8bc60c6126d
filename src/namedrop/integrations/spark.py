"""An entities column for a Spark DataFrame."""

import pickle
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

import pyarrow as pa

from namedrop.batch.cores import without_overheads
from namedrop.errors import NamedropError
from namedrop.extras import needs_extra
from namedrop.integrations.cells import pandas_cells, recognize
from namedrop.posts.columns import date_column_of
from namedrop.posts.post import MAX_POST_LENGTH
from namedrop.recognizer import Recognizer
from namedrop.results.json_lines import to_json
from namedrop.results.result import Result
from namedrop.tables.columns import cell_text, listed, named_column

_OLDEST_SPARK = (3, 5)

_ENTRY = [("id", pa.string()), ("name", pa.string()), ("year", pa.int32()), ("meta", pa.string())]
_ENTITY = [
    ("start", pa.int32()), ("end", pa.int32()), ("text", pa.string()), ("type", pa.string()), ("score", pa.float64()),
    ("match", pa.string()), ("entry", pa.struct(_ENTRY)),
    ("alternatives", pa.list_(pa.struct([*_ENTRY, ("type", pa.string())]))),
]  # fmt: skip
_ENTITIES = pa.list_(pa.struct(_ENTITY))

_loaded: dict[bytes, Recognizer] = {}
"""A worker process lives through many tasks, and keeps the recognizer of the last."""


def with_entities(
    frame: Any,
    recognizer: Recognizer,
    *,
    text_column: str = "text",
    date_column: str | None = None,
    output_column: str = "entities",
    catalog_only: bool = False,
) -> Any:
    """Return the DataFrame with a column of each post's entities, as the command writes them.

    The workers get the catalog as it is now. A post that is null, or over the length limit, gets null.

    Args:
        frame: A Spark DataFrame of posts.
        recognizer: The catalog and model to use.
        text_column: The column with the posts' text, or a dotted path into a struct.
        date_column: By default one with a usual name, as for the command.
        output_column: The name of the new column.
        catalog_only: Give what `find` gives, and not what `tag` gives.
    """
    with needs_extra("spark"):
        import pyspark
        from pyspark.sql import functions

    if tuple(map(int, pyspark.__version__.split(".")[:2])) < _OLDEST_SPARK:
        raise NamedropError(f"this is Spark {pyspark.__version__}: use Spark 3.5 or later")
    if output_column.casefold() in map(str.casefold, frame.columns):
        raise NamedropError(f"the DataFrame has a column {output_column!r} already: pass another output_column")
    text = _column(frame, text_column, "text_column")
    [(_, data_type)] = frame.select(text).dtypes
    if data_type not in ("string", "binary", "void") and not data_type.startswith("string "):
        raise NamedropError(f"the column {text_column!r} holds {data_type}: pass a text_column of strings")
    date_column = date_column or date_column_of(frame.columns)
    date = _column(frame, date_column, "date_column") if date_column else functions.lit(None).cast("string")
    # Otherwise Spark copies the call into a later filter on the column, and runs the model twice.
    function = _entities_udf(recognizer, catalog_only).asNondeterministic()
    return frame.withColumn(output_column, function(text.cast("binary"), date))


def _entities_udf(recognizer: Recognizer, catalog_only: bool) -> Any:
    """Make a function from texts and dates to entities: on Arrow arrays from Spark 4.1, and on pandas before it."""
    from pyspark.sql import functions
    from pyspark.sql.pandas.functions import pandas_udf
    from pyspark.sql.pandas.types import from_arrow_type

    # As bytes, it costs a task next to nothing to receive. Spark broadcasts it if it is large.
    pickled = pickle.dumps(recognizer, pickle.HIGHEST_PROTOCOL)
    key = blake2b(pickled).digest()

    if arrow_udf := getattr(functions, "arrow_udf", None):

        def namedrop(texts: pa.Array, dates: pa.Array) -> pa.Array:
            return pa.array(_entities(key, pickled, texts.to_pylist(), dates.to_pylist(), catalog_only), _ENTITIES)

        return arrow_udf(namedrop, from_arrow_type(_ENTITIES))

    with needs_extra("spark"):
        import pandas as pd

    def namedrop_pandas(texts: pd.Series, dates: pd.Series) -> pd.Series:
        cells = _entities(key, pickled, pandas_cells(texts), pandas_cells(dates), catalog_only)
        return pd.Series(cells, dtype=object)

    return pandas_udf(namedrop_pandas, from_arrow_type(_ENTITIES))  # type: ignore[call-overload,unused-ignore]


def _column(frame: Any, name: str, argument: str) -> Any:
    """Find a column by name. A dotted name that no column has is a path into a struct."""
    if found := named_column(name, frame.columns):
        return frame[f"`{found.replace('`', '``')}`"]
    if name.partition(".")[0] in frame.columns:
        return frame[name]
    raise NamedropError(f"the DataFrame has no column {name!r}: pass {argument} (it has {listed(frame.columns)})")


def _entities(key: bytes, pickled: bytes, texts: list[Any], dates: list[Any], catalog_only: bool) -> list[Any]:
    """Return each post's entities. This runs in a worker, which unpickles the recognizer only if `key` is new."""
    with without_overheads():
        if key not in _loaded:
            _loaded.clear()
            _loaded[key] = pickle.loads(pickled)
        # The text comes as bytes, because Spark lets a string hold invalid UTF-8.
        decoded = (None if text is None else cell_text(text) for text in texts)
        usable = [None if text is None or len(text) > MAX_POST_LENGTH else text for text in decoded]
        results = recognize(_loaded[key], zip(usable, dates, strict=True), catalog_only=catalog_only)
        return [None if text is None else list(_records(result)) for text, result in zip(usable, results, strict=True)]


def _records(result: Result) -> Iterator[dict[str, Any]]:
    """Yield the entities' records. A catalog's other columns have no fixed type, so `meta` becomes a JSON string."""
    for entity in result.to_dict()["entities"] if result.entities else ():
        for entry in (entity["entry"], *entity.get("alternatives", ())) if "entry" in entity else ():
            if "meta" in entry:
                entry["meta"] = to_json(entry["meta"]).decode()
        yield entity
