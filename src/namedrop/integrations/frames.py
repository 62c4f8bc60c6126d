"""Turn a pandas or Polars column of posts into a table of mentions."""

import logging
import sys
from dataclasses import replace
from typing import Any

from namedrop.errors import NamedropError
from namedrop.integrations.cells import pandas_cells, recognize
from namedrop.recognizer import Recognizer
from namedrop.results.table import COLUMNS, mention_table

_MENTION_COLUMN = list(COLUMNS).index("mention")
"""The columns before it describe the post."""
_ID_COLUMN = 0
"""The posts are given no ids, so this holds their positions, from 1."""
_PANDAS_TYPES = {str: "string", int: "Int64", float: "float64"}

_log = logging.getLogger(__name__)


def mentions(column: Any, recognizer: Recognizer, *, dates: Any = None, catalog_only: bool = False) -> Any:
    """Return a data frame of the column's own library, with a row for each mention.

    In pandas a row has its post's index. In Polars, `row` is its post's position.

    Args:
        column: A Series of posts. A missing value has no mentions.
        recognizer: The catalog and model to use.
        dates: A Series of their dates, in the same order. They help to pick among entries that share a name.
        catalog_only: Give what `find` gives, and not what `tag` gives.
    """
    texts = _cells(column, "column")
    times = [None] * len(texts) if dates is None else _cells(dates, "dates")
    if len(times) != len(texts):
        raise NamedropError(f"there are {len(texts):,} posts and {len(times):,} dates: pass two columns of one frame")
    results = recognize(recognizer, zip(texts, times, strict=True), catalog_only=catalog_only)
    table = mention_table(replace(each, near_misses=()) for each in results if each.entities or each.candidates)
    rows = [row for row in table.rows if row[_MENTION_COLUMN] is not None]
    positions = [int(str(row[_ID_COLUMN])) - 1 for row in rows]
    cells = {name: [row[at] for row in rows] for at, name in enumerate(table.columns) if at >= _MENTION_COLUMN}
    if _is_series(column, "pandas"):
        return _pandas_frame(cells, positions, column.index)
    return _polars_frame(cells, positions)


def _pandas_frame(cells: dict[str, list[Any]], positions: list[int], index: Any) -> Any:
    if not index.is_unique:
        _log.warning("The posts' index repeats, so a join on it mixes up posts: call reset_index(drop=True) first")
    types = {name: _PANDAS_TYPES[COLUMNS[name]] for name in cells if name in COLUMNS}
    return sys.modules["pandas"].DataFrame(cells, index=index.take(positions)).astype(types)


def _polars_frame(cells: dict[str, list[Any]], positions: list[int]) -> Any:
    polars = sys.modules["polars"]
    series = (polars.Series(name, values, COLUMNS.get(name), strict=False) for name, values in cells.items())
    return polars.DataFrame([polars.Series("row", positions, polars.get_index_type()), *series])


def _is_series(column: Any, name: str) -> bool:
    """Tell whether a column is a Series of this library. It imports nothing, so the library need not be installed."""
    library = sys.modules.get(name)
    return library is not None and isinstance(column, library.Series)


def _cells(column: Any, argument: str) -> list[Any]:
    if _is_series(column, "pandas"):
        return pandas_cells(column)
    if not _is_series(column, "polars"):
        raise NamedropError(
            f'{argument} is a {type(column).__name__}: pass a pandas or Polars Series, as in df["text"]'
        )
    cells: list[Any] = column.to_list()
    return cells
