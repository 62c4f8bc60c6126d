"""The tables of `namedrop count`, as pandas or Polars data frames."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from os import PathLike
from typing import Any, Literal

from namedrop.catalog.catalog import Catalog
from namedrop.errors import NamedropError
from namedrop.reports.corrections import Corrections
from namedrop.reports.counts import COLUMNS, count
from namedrop.reports.mentions import Mentions
from namedrop.reports.pairs import Pairs
from namedrop.reports.periods import time_zone
from namedrop.reports.study import Study
from namedrop.results.cells import Cell
from namedrop.results.read import read_results
from namedrop.results.result import Result

File = str | PathLike[str]
Library = Literal["pandas", "polars"]

_TYPES = COLUMNS | {"jaccard": float}
_PANDAS_TYPES = {str: "string", int: "Int64", float: "float64", bool: "boolean"}


def counts(
    results: File | Iterable[Result],
    *,
    by: str | Sequence[str] = (),
    weight: str | None = None,
    timezone: str = "UTC",
    catalog: Catalog | None = None,
    labels: File | None = None,
    grouping: bool = True,
    groups: File | None = None,
    exclude: str | Sequence[str] = (),
    exclude_types: str | Sequence[str] = (),
    library: Library = "pandas",
) -> Any:
    """Return the table that `namedrop count` writes, as in `counts("results.jsonl", by=["week", "subreddit"])`.

    Args:
        results: A file or folder of results, or what `tag_many` or `find_many` gives.
        by: At most one of hour, day, week and month, and any of the posts' own columns.
        weight: A column to add up over each name's posts.
        timezone: Where a day begins.
        catalog: The names to compare. Each gets a row, even if it was never found.
        labels: The file of a review, which corrects the counts.
        grouping: Whether the spellings of one thing share a row.
        groups: A file that `namedrop count --save-groups` wrote.
        exclude: Names or ids to leave out.
        exclude_types: Types or kinds to leave out.
        library: Whose data frame to make.
    """
    zone = time_zone(timezone)
    review = Corrections([labels]) if labels else None
    study = Study(
        _as_sequence(by), weight, catalog, grouping, groups, _as_sequence(exclude), _as_sequence(exclude_types), review
    )
    table = count(_mentions(study, results), zone, study.unit)
    types = [str] * (len(table.header) - len(table.columns)) + [COLUMNS[name] for name in table.columns]
    return _frame(dict(zip(table.header, types, strict=True)), table.rows(table.select()), library)


def pairs(
    results: File | Iterable[Result],
    *,
    labels: File | None = None,
    grouping: bool = True,
    groups: File | None = None,
    exclude: str | Sequence[str] = (),
    exclude_types: str | Sequence[str] = (),
    library: Library = "pandas",
) -> Any:
    """Return the table that `namedrop count --pairs` writes. The arguments are those of `counts`."""
    review = Corrections([labels]) if labels else None
    study = Study((), None, None, grouping, groups, _as_sequence(exclude), _as_sequence(exclude_types), review)
    table = Pairs(_mentions(study, results))
    return _frame({name: _TYPES.get(name, str) for name in table.header}, table.rows(), library)


def _as_sequence(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _mentions(study: Study, results: File | Iterable[Result]) -> Mentions:
    return study.mentions(read_results(results) if isinstance(results, str | PathLike) else results)


def _frame(types: dict[str, type], rows: Iterable[list[Cell]], library: Library) -> Any:
    if library not in ("pandas", "polars"):
        raise NamedropError(f'library is {library!r}: pass "pandas" or "polars"')
    try:
        module = import_module(library)
    except ImportError as error:
        raise NamedropError(f'{library} is not installed: run pip install "namedrop[{library}]"') from error
    cells = [[None if cell == "" else cell for cell in row] for row in rows]
    if library == "polars":
        return module.DataFrame(cells, schema=types, orient="row")
    frame = module.DataFrame(cells, columns=list(types))
    return frame.astype({name: _PANDAS_TYPES[kind] for name, kind in types.items()})
