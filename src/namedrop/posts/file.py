"""The posts in one file."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from namedrop.errors import NamedropError
from namedrop.posts import results
from namedrop.posts.columns import Chosen, NoSuchColumn, PostColumns, has_id_column, has_text_column, lift_nested
from namedrop.posts.filters import ReadCounts
from namedrop.posts.platforms import platform_reader, read_with, x
from namedrop.posts.post import MAX_POST_LENGTH, Post
from namedrop.tables.columns import cell_text, named_column
from namedrop.tables.dates import AmbiguousDate, DateOrder, FileDates
from namedrop.tables.json_values import wrapped_records
from namedrop.tables.read import Table, open_table
from namedrop.tables.record import OnBad, Record, Unreadable, set_aside
from namedrop.tables.sources import OnRead, Source, is_on_disk, name_of

_MAX_SHAPES = 512
_RECORDS_TO_FIND_TEXT = 20
_POSTS_TO_FIND_COLUMNS = 1000

_log = logging.getLogger("namedrop")


class Reading(NamedTuple):
    """What the files of one run share."""

    chosen: Chosen
    date_order: DateOrder | None
    encoding: str | None
    sheet: str | None
    on_bad: OnBad | None
    counts: ReadCounts


class _Page(NamedTuple):
    """The records that one record holds, and how to read each."""

    items: list[Any]
    reader: "_Reader"


_Reader = Callable[[Any, int], Post | _Page | None]
"""From a record and its position. None is for a record that is not a post."""


class PostFile:
    def __init__(self, source: Source, reading: Reading) -> None:
        self._source, self._reading = source, reading
        self._name = name_of(source)
        self._dates = FileDates(self._all_dates, reading.date_order)
        self._readers: dict[tuple[str, ...], _Reader] = {}
        self._date_columns: set[str | None] = set()
        self._paths = [name for name in reading.chosen if name and "." in name]
        self._posts_before = reading.counts.posts
        self._textless: list[NoSuchColumn] = []
        self._missing: dict[str, str] | None = None
        """The named columns that no record has had so far."""
        self._has_warned = self._has_rounded_ids = False

    def __iter__(self) -> Iterator[Post]:
        with self._open(self._source, self._reading.counts.add_bytes) as table:
            posts = self._posts(*self._records_and_reader(table))
            if any(self._reading.chosen):
                posts = self._once_columns_are_found(posts)
            notes = self._archived_notes()
            yield from (x.with_whole_text(post, notes) for post in posts) if notes else posts
        self._check_for_text(1)
        if self._reading.counts.posts == self._posts_before:
            _log.warning("%s holds no posts", self._name)

    def _open(self, source: Source, on_read: OnRead | None = None) -> AbstractContextManager[Table]:
        reading = self._reading
        return open_table(
            source, reading.chosen.vocabulary(), encoding=reading.encoding, sheet=reading.sheet, on_read=on_read
        )

    def _records_and_reader(self, table: Table) -> tuple[Iterator[Record], _Reader]:
        name, columns, records = results.with_headers_as_written(table)
        if columns is None:
            return records, self._from_value
        chosen = self._reading.chosen
        if results.is_mention_table(columns):
            # Its further columns may have surer names than ours, or look like a platform's.
            chosen = chosen._replace(text=chosen.text or "text", id=chosen.id or named_column("id", columns))
            records = results.one_row_a_post(records)
        try:
            reader = self._by_columns(columns, chosen)
        except NoSuchColumn as fault:
            raise NamedropError(f"{name}: {fault}") from None
        self._check_for_columns()
        return records, reader

    def _once_columns_are_found(self, posts: Iterator[Post]) -> Iterator[Post]:
        """A JSON record may lack a named field. If all of them do, the name is wrong, and no post should go out."""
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

    def _posts(self, records: Iterator[Record], reader: _Reader) -> Iterator[Post]:
        counts = self._reading.counts
        for record in records:
            line, value, _ = record
            try:
                if type(value) is Unreadable:
                    raise value
                found = reader(value, counts.posts + counts.bad + 1)
                if type(found) is Post and len(found[0]) > MAX_POST_LENGTH:
                    raise Unreadable(f"the post is over {MAX_POST_LENGTH:,} characters")
            except Unreadable as fault:
                self._set_aside(record, fault)
                continue
            except _UnsettledDate as date:
                raise NamedropError(
                    f"{self._name}, line {line}: the date {date} could have its day or its month first: "
                    "pass --date-order dmy or --date-order mdy"
                ) from None
            if type(found) is Post:
                counts.posts += 1
                yield found
            elif isinstance(found, _Page):
                yield from self._posts(((line, item, None) for item in found.items), found.reader)
            else:
                counts.not_posts += 1

    def _set_aside(self, record: Record, fault: Unreadable) -> None:
        if isinstance(fault, NoSuchColumn) and self._reading.counts.posts == self._posts_before:
            self._textless.append(fault)
            self._check_for_text(1 if self._reading.on_bad is None else _RECORDS_TO_FIND_TEXT)
        self._reading.counts.bad += 1
        set_aside(self._name, record, fault, self._reading.on_bad)

    def _check_for_text(self, faults: int) -> None:
        """A JSON file in which no record has the column is one mistake, and not a million bad records."""
        if len(self._textless) >= faults and self._reading.counts.posts == self._posts_before:
            raise NamedropError(f"{self._name}: {self._textless[0]}") from None

    def _from_value(self, value: Any, position: int) -> Post | _Page | None:
        if type(value) is not dict:
            if type(value) is not str:
                raise Unreadable("it is neither text nor an object")
            if named := next(filter(None, self._reading.chosen), None):
                raise NamedropError(f"{self._name} has no header with the column {named!r}: check the column's name")
            return Post(value, str(position))
        if self._paths:
            lift_nested(value, self._paths)
        reader = self._readers.get(shape := tuple(value))
        if reader is None:
            if len(self._readers) >= _MAX_SHAPES:
                self._readers.clear()
            reader = self._readers[shape] = self._reader_for(value)
        return reader(value, position)

    def _reader_for(self, sample: dict[str, Any]) -> _Reader:
        """For the records that have the same keys as this one."""
        columns, chosen = list(sample), self._reading.chosen
        if results.is_notice(sample):
            return lambda record, position: None
        if not chosen.text:
            platform = results.post_from_result if results.is_result(sample) else platform_reader(sample)
            if platform is not None:
                return lambda record, position: _numbered(read_with(platform, record), position)
            if isinstance(sample.get("tweet"), dict):
                return lambda record, _: _Page([record["tweet"]], self._from_value)
        is_as_named = chosen.text and not chosen.missing_from(columns)
        if is_as_named or ((chosen.text or has_text_column(columns)) and not _wraps_posts(sample)):
            try:
                return self._by_columns(columns, chosen)
            except NoSuchColumn:
                pass
        return self._from_wrapper

    def _from_wrapper(self, record: dict[str, Any], position: int) -> Post | _Page | None:
        if not self._reading.chosen.text and (page := x.page_of(record)):
            return _Page(page[0], lambda item, place: _numbered(read_with(x.from_v2, item, page[1]), place))
        if (items := wrapped_records(record)) is not None:
            return _Page(items, self._from_value)
        if isinstance(inner := record.get("data") or record.get("post"), dict):
            return _Page([inner], self._from_value)
        return self._by_columns(list(record), self._reading.chosen)(record, position)

    def _by_columns(self, columns: Sequence[str], chosen: Chosen) -> _Reader:
        roles = PostColumns(columns, chosen, self._parse_date, self._warn_of_rounded_id)
        missing = chosen.missing_from(columns)
        self._missing = {role: why for role, why in missing.items() if self._missing is None or role in self._missing}
        self._date_columns.add(roles.date)
        return roles.post

    def _warn_of_rounded_id(self, written: str) -> None:
        if not self._has_rounded_ids:
            self._has_rounded_ids = True
            _log.warning(
                "%s: a spreadsheet has rounded ids such as %s, so those posts go by their position: "
                "use the original export, or import the column as text",
                self._name,
                written[:40],
            )

    def _parse_date(self, value: Any) -> datetime | None:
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
        if not is_on_disk(self._source):
            return
        with self._open(self._source) as table:
            for _, value, _ in results.with_headers_as_written(table).records:
                for row in (wrapped_records(value) or [value]) if isinstance(value, dict) else ():
                    if isinstance(row, dict):
                        lift_nested(row, self._paths)
                        yield from map(row.get, self._date_columns)

    def _archived_notes(self) -> dict[datetime | None, str]:
        path = Path(self._name)
        if not (path.name.startswith("tweet") and path.suffix == ".js" and path.with_name(x.NOTES_FILE).is_file()):
            return {}
        with self._open(path.with_name(x.NOTES_FILE)) as table:
            return dict(filter(None, (x.archived_note(value) for _, value, _ in table.records)))


def _wraps_posts(record: dict[str, Any]) -> bool:
    """An API's answer may have a `message` or a `title` of its own, but it has no id as a post with replies has."""
    first = next(iter(wrapped_records(record) or ()), None)
    holds_posts = isinstance(first, dict) and (has_text_column(list(first)) or platform_reader(first) is not None)
    return holds_posts and "text" not in record and not has_id_column(list(record))


class _UnsettledDate(Exception):
    pass


def _numbered(post: Post | None, position: int) -> Post | None:
    return post if post is None or post.id is not None else post._replace(id=str(position))
