"""The posts in one file."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import datetime
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from namedrop.errors import NamedropError
from namedrop.posts import in_results
from namedrop.posts.columns import Chosen, NoSuchColumn
from namedrop.posts.filters import ReadCounts
from namedrop.posts.paths import lift_nested
from namedrop.posts.platforms import x
from namedrop.posts.platforms.private import count_messages, is_private, is_private_file
from namedrop.posts.post import MAX_POST_LENGTH, Post
from namedrop.posts.records import NoHeader, Page, Private, Reader, RecordReader, Thread, unless_private
from namedrop.posts.table import table_reader
from namedrop.tables.columns import cell_text, named_column
from namedrop.tables.dates import AmbiguousDate, DateOrder, FileDates
from namedrop.tables.json_values import wrapped_records
from namedrop.tables.read import Table, open_table
from namedrop.tables.record import OnBad, Record, Unreadable, set_aside
from namedrop.tables.sources import Source, is_on_disk, name_of

_RECORDS_TO_FIND_TEXT = 20
_POSTS_TO_FIND_COLUMNS = 1000

_log = logging.getLogger("namedrop")


class Reading(NamedTuple):
    """What the files of one run share."""

    chosen: Chosen
    date_order: DateOrder | None
    encoding: str | None
    sheet: str | None
    include_private: bool
    on_bad: OnBad | None
    counts: ReadCounts


class PostFile:
    """Yields one file's posts, and counts or sets aside its other records."""

    def __init__(self, source: Source, reading: Reading) -> None:
        self._source, self._reading = source, reading
        self._name = name_of(source)
        self._dates = FileDates(self._all_dates, reading.date_order)
        self._date_columns: list[str] = []
        self._posts_before = reading.counts.posts
        self._textless: list[NoSuchColumn] = []
        self._missing: dict[str, str] | None = None
        """The named columns that no record has had so far."""
        self._all_private = is_private_file(self._name) and not reading.include_private
        self._has_warned = self._has_rounded_ids = False

    def __iter__(self) -> Iterator[Post]:
        counts = self._reading.counts
        private_before = counts.private
        with self._open(self._source, on_read=counts.add_bytes, on_envelope=self._check_envelope) as table:
            posts = self._posts(*self._records_and_reader(table))
            if any(self._reading.chosen):
                posts = self._once_columns_are_found(posts)
            notes = self._archived_notes()
            yield from (x.with_whole_text(post, notes) for post in posts) if notes else posts
        self._check_for_text(1)
        if counts.posts == self._posts_before and counts.private == private_before:
            _log.warning("%s holds no posts", self._name)

    def _open(self, source: Source, **callbacks: Any) -> AbstractContextManager[Table]:
        reading = self._reading
        vocabulary = reading.chosen.vocabulary()
        return open_table(source, vocabulary, encoding=reading.encoding, sheet=reading.sheet, **callbacks)

    def _check_envelope(self, envelope: dict[str, Any]) -> None:
        """Note whether a chat is private, when it is so long that its messages come one by one."""
        self._all_private = not self._reading.include_private and (is_private_file(self._name) or is_private(envelope))

    def _records_and_reader(self, table: Table) -> tuple[Iterator[Record], Reader]:
        name, columns, records = in_results.with_headers_as_written(table)
        chosen, include_private = self._reading.chosen, self._reading.include_private
        if columns is None or any(path not in columns and path.split(".")[0] in columns for _, path in chosen.names()):
            as_table = partial(self._table_reader, chosen=chosen, is_json=True)
            return records, RecordReader(chosen, as_table, include_private=include_private).read
        is_results = in_results.is_mention_table(columns)
        if is_results:
            # Its further columns may have surer names than ours, or look like a platform's.
            chosen = chosen._replace(text=chosen.text or ("text",), id=chosen.id or named_column("id", columns))
            records = in_results.one_row_a_post(records)
        head = list(islice(records, 1))  # no more, since a pipe's next row may be long in coming
        first_row = {} if is_results else next((row for _, row, _ in head if isinstance(row, dict)), {})
        try:
            reader = self._table_reader(dict.fromkeys(columns) | first_row, chosen, is_json=False)
        except NoSuchColumn as error:
            raise NamedropError(f"{name}: {error}") from None
        self._check_for_columns()
        return chain(head, records), reader if include_private or is_results else unless_private(reader, columns)

    def _table_reader(self, sample: dict[str, Any], chosen: Chosen, *, is_json: bool) -> Reader:
        columns, reader = table_reader(sample, chosen, self, is_json=is_json)
        missing = chosen.missing_from(list(sample))
        self._missing = {name: why for name, why in missing.items() if self._missing is None or name in self._missing}
        if columns.date and columns.date not in self._date_columns:
            self._date_columns.append(columns.date)
        self._reading.counts.add_columns(columns)
        return reader

    def _once_columns_are_found(self, posts: Iterator[Post]) -> Iterator[Post]:
        """Hold back the posts until each named column has been seen.

        A JSON record may lack a named field. If all of them do, the name is wrong, and no post should go out.
        """
        held = []
        try:
            for post in islice(posts, _POSTS_TO_FIND_COLUMNS):
                held.append(post)
                if not self._missing:
                    break
        except NamedropError:
            yield from held
            raise
        self._check_for_columns()
        yield from held
        yield from posts

    def _check_for_columns(self) -> None:
        if self._missing:
            raise NamedropError(f"{self._name}: {next(iter(self._missing.values()))}")

    def _posts(self, records: Iterator[Record], reader: Reader) -> Iterator[Post]:
        counts = self._reading.counts
        for record in records:
            line, value, raw = record
            try:
                if type(value) is Unreadable:
                    raise value
                if self._all_private:
                    counts.private += count_messages(value)
                    continue
                found = reader(value, counts.posts + counts.bad + 1)
                if type(found) is Post and len(found.text) > MAX_POST_LENGTH:
                    raise Unreadable(f"the post is over {MAX_POST_LENGTH:,} characters")
            except Unreadable as error:
                self._set_aside(record, error)
                continue
            except _UnsettledDate as date:
                raise NamedropError(
                    f"{self._name}, line {line}: the date {date} could have its day or its month first: "
                    "pass --date-order dmy or --date-order mdy"
                ) from None
            except NoHeader:
                _, column = self._reading.chosen.names()[0]
                raise NamedropError(
                    f"{self._name} has no header with the column {column!r}: check the column's name"
                ) from None
            if type(found) is Post:
                counts.posts += 1
                yield found
            elif isinstance(found, Page):
                yield from self._posts(((line, item, None) for item in found.items), found.reader)
            elif isinstance(found, Thread):
                yield from self._posts(((line, part, raw) for part in found), lambda part, _: part)
            elif isinstance(found, Private):
                counts.private += found.messages
            else:
                counts.not_posts += 1

    def _set_aside(self, record: Record, error: Unreadable) -> None:
        if isinstance(error, NoSuchColumn) and self._reading.counts.posts == self._posts_before:
            self._textless.append(error)
            self._check_for_text(1 if self._reading.on_bad is None else _RECORDS_TO_FIND_TEXT)
        self._reading.counts.bad += 1
        set_aside(self._name, record, error, self._reading.on_bad)

    def _check_for_text(self, limit: int) -> None:
        """Raise if no record has had a text column. That is one mistake, and not a million bad records."""
        if len(self._textless) >= limit and self._reading.counts.posts == self._posts_before:
            raise NamedropError(f"{self._name}: {self._textless[0]}") from None

    def warn_of_rounded_id(self, written: str) -> None:
        """Warn, once for the file, that a spreadsheet has rounded its ids."""
        if not self._has_rounded_ids:
            self._has_rounded_ids = True
            _log.warning(
                "%s: a spreadsheet has rounded ids such as %s, so those posts go by their position: "
                "use the original export, or import the column as text",
                self._name,
                written[:40],
            )

    def parse_date(self, value: Any) -> datetime | None:
        """Parse one of the file's dates. Warn of the first value that is no date, and raise ValueError for each."""
        try:
            return self._dates.parse(value)
        except AmbiguousDate:
            raise _UnsettledDate(repr(value)) from None
        except ValueError:
            if not self._has_warned:
                self._has_warned = True
                _log.warning(
                    "%s: %r is not a date, so it is kept under meta, like any other such value: write dates as "
                    "2024-03-25 21:10, or pass --date-column",
                    self._name,
                    cell_text(value)[:40],
                )
            raise

    def _all_dates(self) -> Iterator[Any]:
        """Read the file again, and yield the values of its date columns."""
        if not is_on_disk(self._source):
            return
        with self._open(self._source) as table:
            for _, value, _ in in_results.with_headers_as_written(table).records:
                for row in (wrapped_records(value) or [value]) if isinstance(value, dict) else ():
                    if isinstance(row, dict):
                        lift_nested(row, self._date_columns)
                        yield from map(row.get, self._date_columns)

    def _archived_notes(self) -> dict[datetime | None, str]:
        """Return the whole texts of an X archive's long posts, by their time."""
        path = Path(self._name)
        if not (path.name.startswith("tweet") and path.suffix == ".js" and path.with_name(x.NOTES_FILE).is_file()):
            return {}
        with self._open(path.with_name(x.NOTES_FILE)) as table:
            return dict(filter(None, (x.archived_note(value) for _, value, _ in table.records)))


class _UnsettledDate(Exception):
    """An ambiguous date. It is not a ValueError, so it stops the run instead of going under `meta`."""
