"""A pandas or Polars column in, a table of mentions out."""

import logging
import sys
from dataclasses import replace
from typing import Any

from namedrop.errors import NamedropError
from namedrop.integrations.cells import pandas_cells, recognize
from namedrop.recognizer import Recognizer
from namedrop.results.table import COLUMNS, mention_table

_FIRST = list(COLUMNS).index("mention")
_PANDAS_TYPES = {str: "string", int: "Int64", float: "float64"}

_log = logging.getLogger(__name__)


def mentions(column: Any, recognizer: Recognizer, *, dates: Any = None, catalog_only: bool = False) -> Any:
    """A data frame of the column's own library, with a row for each mention.

    In pandas a row has its post's index. In Polars, `row` is its post's position.

    Args:
        column: A Series of posts. A missing value has no mentions.
        dates: A Series of their dates, in the same order. They help to pick among entries that share a name.
        catalog_only: Give what `find` gives, and not what `tag` gives.
    """
    texts = _cells(column, "column")
    times = [None] * len(texts) if dates is None else _cells(dates, "dates")
    if len(times) != len(texts):
        raise NamedropError(f"there are {len(texts):,} posts and {len(times):,} dates: pass two columns of one frame")
    results = recognize(recognizer, zip(texts, times, strict=True), catalog_only=catalog_only)
    table = mention_table(replace(each, near_misses=()) for each in results if each.entities or each.candidates)
    rows = [row for row in table.rows if row[_FIRST] is not None]
    positions = [int(str(row[0])) - 1 for row in rows]
    cells = {name: [row[at] for row in rows] for at, name in enumerate(table.columns) if at >= _FIRST}
    if pandas := _library_of(column, "pandas"):
        if not column.index.is_unique:
            _log.warning("The posts' index repeats, so a join on it mixes up posts: call reset_index(drop=True) first")
        types = {name: _PANDAS_TYPES[COLUMNS[name]] for name in cells if name in COLUMNS}
        return pandas.DataFrame(cells, index=column.index.take(positions)).astype(types)
    polars = sys.modules["polars"]
    series = (polars.Series(name, values, COLUMNS.get(name), strict=False) for name, values in cells.items())
    return polars.DataFrame([polars.Series("row", positions, polars.get_index_type()), *series])


def _library_of(column: Any, name: str) -> Any:
    """Whoever has a Series has imported its library, so the other one need not be installed."""
    library = sys.modules.get(name)
    return library if library and isinstance(column, library.Series) else None


def _cells(column: Any, argument: str) -> list[Any]:
    if _library_of(column, "pandas"):
        return pandas_cells(column)
    if not _library_of(column, "polars"):
        raise NamedropError(
            f'{argument} is a {type(column).__name__}: pass a pandas or Polars Series, as in df["text"]'
        )
    cells: list[Any] = column.to_list()
    return cells
