"""Read back what `tag`, `find` and `watch` wrote."""

import logging
import os
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from namedrop.errors import NamedropError
from namedrop.posts.columns import Chosen
from namedrop.posts.in_results import is_mention_table, post_cells, with_headers_as_written
from namedrop.results.result import Result
from namedrop.results.table import NEAR_MISS_COLUMN, mention_from_row, near_misses_from_cell, post_from_cells
from namedrop.tables.columns import cell_text, id_text
from namedrop.tables.dates import AmbiguousDate, FileDates
from namedrop.tables.decode import with_plain_line_ends
from namedrop.tables.read import open_table
from namedrop.tables.record import OnBad, Record, Unreadable, set_aside
from namedrop.tables.sources import Source, is_on_disk, list_files

_QUOTED_LENGTH = 40
_DUPLICATE_WINDOW = 50
"""A row is compared with this many earlier rows of its post, to remove duplicates."""

_log = logging.getLogger("namedrop")


class Deletion(NamedTuple):
    """A record from `watch` that says that the author deleted the post with this id."""

    id: str


def read_results(*sources: Source, on_bad: OnBad | None = None) -> Iterator[Result | Deletion]:
    """Yield the results in JSON files or tables of mentions.

    A table's rows for `--explain`, and its catalog columns, are skipped.
    """
    for file in [file for source in sources for file in _result_files(source)]:
        with open_table(file, Chosen().vocabulary()) as table:
            _, columns, records = with_headers_as_written(table)
            if columns is not None:
                if not is_mention_table(columns):
                    raise _not_results(table.name)
                records = _table_records(records)
            yield from _results(table.name, records, _Dates(file, table.name), on_bad)


def _result_files(source: Source) -> list[Source]:
    """List a source's files, without the labels that a review keeps beside the results."""
    files = list_files([source])
    if isinstance(source, str | os.PathLike) and Path(source).is_dir():
        files = [file for file in files if not str(file).lower().endswith(".labels.jsonl")]
        if not files:
            raise _not_results(os.fspath(source))
    return files


def _not_results(name: str) -> NamedropError:
    return NamedropError(f"{name} holds no results: make them with `namedrop tag` or `namedrop find`, and -o")


class _Dates:
    """One file's dates, which a spreadsheet may have written again in its own way."""

    def __init__(self, file: Source, name: str) -> None:
        self._file, self._name = file, name
        self._dates = FileDates(self._all_values)
        self._has_warned = False

    def read(self, value: Any) -> datetime | None:
        """Parse a date. If it is unreadable, return None, with one warning for the file."""
        try:
            return self._dates.parse(value)
        except ValueError as error:
            if not self._has_warned:
                self._has_warned = True
                _log.warning(
                    "%s: %r %s, so posts with such a value count as undated: write dates as 2024-03-25 21:10",
                    self._name,
                    cell_text(value)[:_QUOTED_LENGTH],
                    "could have its day or its month first" if isinstance(error, AmbiguousDate) else "is not a date",
                )
            return None

    def _all_values(self) -> Iterator[Any]:
        if is_on_disk(self._file):
            with open_table(self._file, Chosen().vocabulary()) as table:
                records = with_headers_as_written(table).records
                yield from (row.get("created_at") for _, row, _ in records if isinstance(row, dict))


def _results(name: str, records: Iterable[Record], dates: _Dates, on_bad: OnBad | None) -> Iterator[Result | Deletion]:
    has_begun = False
    for record in records:
        _, value, _ = record
        if type(value) is Unreadable:
            set_aside(name, record, value, on_bad)
        elif type(value) is dict and type(value.get("entities")) is list:
            if "complete" in value:
                raise NamedropError(f"{name} holds labels, not results: give the results, and pass it with --labels")
            has_begun = True
            try:
                yield Result.from_dict(value, read_time=dates.read)
            except NamedropError as error:
                set_aside(name, record, Unreadable(str(error)), on_bad)
        elif type(value) is dict and value.get("event") == "delete":
            yield Deletion(id_text(value.get("id")))
        elif type(value) is dict and value.get("event") == "gap":
            _log.warning(
                "%s has a gap from %s to %s, so posts may be missing", name, value.get("from"), value.get("to")
            )
        elif has_begun:
            set_aside(name, record, Unreadable('it has no list of "entities"'), on_bad)
        else:
            raise _not_results(name)


class _Row(NamedTuple):
    """One row of a table of mentions."""

    line: int
    raw: str
    mention: dict[str, Any] | None

    def fits(self, text: str) -> bool:
        """Tell whether the text has this row's mention at its offsets."""
        return self.mention is None or text[self.mention["start"] : self.mention["end"]] == self.mention["text"]


def _table_records(records: Iterable[Record]) -> Iterator[Record]:
    """Join the adjacent rows of each post into one record."""
    post: dict[str, Any] = {}
    rows: list[_Row] = []
    for line, row, raw in records:
        if not isinstance(row, dict):
            yield line, row, raw
            continue
        if row.get("outcome") not in (None, "", "accepted"):
            continue
        cells = post_cells(row, guarded=raw is not None)
        post_id, text = id_text(cells.get("id")), cell_text(cells.get("text"))
        try:
            mention = mention_from_row(row, guarded=raw is not None)
        except (ValueError, TypeError):
            yield line, Unreadable('its "start", "end" or "score" is no number'), raw or str(row)
            continue
        if not (rows and post["id"] == post_id and text in ("", post["text"])):
            yield from _post_record(post, rows)
            post, rows = post_from_cells(cells) | {"id": post_id, "text": text}, []
        if missed := row.get(NEAR_MISS_COLUMN):
            post["near_misses"] = near_misses_from_cell(missed)
        if not any(mention == earlier.mention for earlier in rows[-_DUPLICATE_WINDOW:]):
            rows.append(_Row(line, raw or str(row), mention))
    yield from _post_record(post, rows)


def _post_record(post: dict[str, Any], rows: list[_Row]) -> Iterator[Record]:
    """Yield an error for each row that does not fit the post's text, and then the record for the other rows."""
    if rows and "\r" in (text := post["text"]):  # an editor may have given the whole file Windows' line ends
        post["text"] = max(text, with_plain_line_ends(text), key=lambda each: sum(row.fits(each) for row in rows))
    valid = []
    for row in rows:
        if row.fits(post["text"]):
            valid.append(row)
        else:
            yield row.line, Unreadable('its "text" from "start" to "end" is not its "mention"'), row.raw
    if valid:
        mentions = sorted((row.mention for row in valid if row.mention), key=lambda mention: mention["start"])
        yield valid[0].line, post | {"entities": mentions}, valid[0].raw
