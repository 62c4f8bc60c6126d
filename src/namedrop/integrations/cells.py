"""From the cells of a data frame to results."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

import numpy as np

from namedrop.errors import NamedropError
from namedrop.posts.post import Post
from namedrop.recognizer import Recognizer
from namedrop.results.result import Result
from namedrop.tables.columns import cell_text
from namedrop.tables.dates import parse_time


def recognize(recognizer: Recognizer, rows: Iterable[tuple[Any, Any]], *, catalog_only: bool) -> Iterator[Result]:
    """Yield a result for each pair of text and date. A missing text is an empty post."""
    posts = (Post(_text(text), created_at=_time(date)) for text, date in rows)
    return recognizer.find_many(posts) if catalog_only else recognizer.tag_many(posts)


def pandas_cells(column: Any) -> list[Any]:
    """List the values of a pandas Series, with None for each sort of missing value."""
    cells: list[Any] = column.astype(object).where(column.notna(), None).to_list()
    return cells


def _text(cell: Any) -> str:
    if isinstance(cell, list | tuple | set | dict | np.ndarray):
        raise NamedropError(f"the column holds a {type(cell).__name__}: pass a column of text")
    return cell_text(cell)


def _time(cell: Any) -> datetime | None:
    try:
        return parse_time(cell, "dmy")  # only the year counts, and that is the same in either order
    except ValueError:
        return None
