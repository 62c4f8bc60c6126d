"""Entries from any file or folder."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from namedrop.catalog.entry import Entry
from namedrop.catalog.kinds import ANY_NAME
from namedrop.catalog.sources.cells import CommaRule
from namedrop.catalog.sources.columns import VOCABULARY, EntryColumns, entry_named
from namedrop.catalog.sources.geonames import dump_rows, is_geonames, place_in
from namedrop.catalog.sources.imdb import READING_ORDER, Imdb
from namedrop.catalog.sources.subject import NoNameColumn, has_name_column
from namedrop.errors import NamedropError
from namedrop.tables.columns import cell_text, column_key
from namedrop.tables.json_values import wrapped_records
from namedrop.tables.read import Table, open_table
from namedrop.tables.record import OnBad, Record, Unreadable, set_aside
from namedrop.tables.sources import Source, is_on_disk, list_files, name_of

_MAX_SHAPES = 512
_SAMPLE_ROWS = 200
_UNSUPPORTED_FORMATS = (".yaml", ".yml", ".xml", ".toml")
"""Read as a list, each line of their markup would be a name."""

_MOVIELENS_LINE = re.compile(
    r"(?P<id>\d+)(?:::(?P<title>.{1,500})::(?P<genres>[^:]*)|\|(?P<item_title>[^|]+)\|.*(?:\|[01]){19})$"
)
"""A row of MovieLens's older files, which have no header: movies.dat and u.item."""

_Reader = Callable[[Any], Entry | list[Any] | None]
"""From a record to its entry, the records that it holds, or None if it is to be skipped."""


def read_entries(
    *sources: Source,
    type: str | None = None,
    name_column: str | None = None,
    title_types: Collection[str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    on_bad: OnBad | None = None,
) -> Iterator[Entry]:
    """Yield the entries in files or folders. Rows that share an id come one by one, and a `Catalog` merges them.

    Args:
        type: The kind of the rows that state none.
        name_column: For a table whose column of names has no usual name.
        title_types: The values of IMDb's `titleType` to keep. By default, all but episodes.
        encoding: For a text file that is misread without it.
        sheet: The sheet of a workbook. By default, the one with a header for names.
        on_bad: Called with a `BadRecord` for each malformed row. By default such a row raises `NamedropError`.
    """
    kind = type or ANY_NAME
    vocabulary = VOCABULARY._replace(main=frozenset([column_key(name_column)])) if name_column else VOCABULARY
    for files in catalog_groups(sources):
        imdb = Imdb(kind, [title_types] if isinstance(title_types, str) else title_types, joining=len(files) > 1)
        for file in files:
            name = name_of(file)
            if name.lower().endswith(_UNSUPPORTED_FORMATS):
                raise NamedropError(f"{name} is not a list or a table: convert it to CSV or JSON")
            open_file = partial(open_table, file, vocabulary, encoding=encoding, sheet=sheet)
            places = dump_rows(name) if is_on_disk(file) and not encoding else None
            with nullcontext(Table(name, None, places)) if places else open_file() as table:
                yield from _CatalogFile(table, kind, name_column, imdb, on_bad, open_file if is_on_disk(file) else None)


def catalog_groups(sources: Iterable[Source]) -> list[list[Source]]:
    """Group the files so that each group has ids of its own: a file by itself, or IMDb's files together."""
    files = list_files(sources)
    imdb = [file for part in READING_ORDER for file in files if f"title.{part}" in Path(name_of(file)).name.lower()]
    return ([imdb] if imdb else []) + [[file] for file in files if file not in imdb]


class _CatalogFile:
    """The entries of one open file."""

    def __init__(
        self,
        table: Table,
        kind: str,
        name_column: str | None,
        imdb: Imdb,
        on_bad: OnBad | None,
        reopen: Callable[[], AbstractContextManager[Table]] | None,
    ) -> None:
        self._table, self._kind, self._name_column, self._imdb, self._on_bad = table, kind, name_column, imdb, on_bad
        self._readers: dict[tuple[str, ...], _Reader] = {}
        self._sample: list[dict[str, Any]] = []
        """The first rows, whose values show how to read a column."""
        self._reopen = reopen
        self._buffered: list[Record] = []
        """All the records of a pipe, which cannot be read twice."""
        self._commas = CommaRule(self._all_rows)

    def __iter__(self) -> Iterator[Entry]:
        name, columns, records = self._table
        if self._reopen is None:
            self._buffered = list(records)
            records = iter(self._buffered)
        head = list(islice(records, _SAMPLE_ROWS))
        self._sample = [row for _, row, _ in head if isinstance(row, dict)]
        if columns is None:
            values = [value for _, value, _ in head]
            if values and type(first := values[0]) is str and is_geonames(first):
                return self._entries(chain(head, records), partial(place_in, kind=self._kind))
            if sum(type(line) is str and "\t" in line.strip() for line in values) > len(values) / 2:
                raise NamedropError(f"{name} has columns split by tabs: head the one with the names 'name' or 'title'")
            return self._entries(chain(head, records), self._from_value)
        try:
            reader = self._reader_for(columns, self._sample)
            return self._entries(chain(head, records), reader)
        except NoNameColumn as error:
            raise NamedropError(f"{name}: {error}") from None

    def _all_rows(self) -> Iterator[dict[str, Any]]:
        with (
            self._reopen() if self._reopen else nullcontext(self._table._replace(records=iter(self._buffered))) as table
        ):
            for _, value, _ in table.records:
                if isinstance(value, dict):
                    inner = wrapped_records(value) if table.columns is None else None
                    yield from (_without_bindings(row) for row in (value, *(inner or ())) if isinstance(row, dict))

    def _entries(self, records: Iterator[Record], reader: _Reader) -> Iterator[Entry]:
        for record in records:
            line, value, _ = record
            try:
                if type(value) is Unreadable:
                    raise value
                found = reader(value)
            except Unreadable as error:
                if isinstance(error, NoNameColumn) and not self._readers:
                    raise NamedropError(f"{self._table.name}: {error}") from None
                set_aside(self._table.name, record, error, self._on_bad)
                continue
            if type(found) is Entry:
                yield found
            elif isinstance(found, list):
                self._sample = [_without_bindings(item) for item in found[:_SAMPLE_ROWS] if isinstance(item, dict)]
                yield from self._entries(((line, item, None) for item in found), self._from_value)

    def _from_value(self, value: Any) -> Entry | list[Any] | None:
        if type(value) is not dict:
            if type(value) not in (str, int, float):
                raise Unreadable("it is neither a name nor an object")
            line = cell_text(value)
            if not (line[:1].isdigit() and (film := _MOVIELENS_LINE.match(line))):
                return entry_named(line, self._kind)
            value = {"movieId": film["id"], "title": film["title"] or film["item_title"], "genres": film["genres"]}
        if type(next(iter(value.values()), None)) is dict:
            value = _without_bindings(value)
        reader = self._readers.get(shape := tuple(value))
        if reader is None:
            if (items := self._records_in(value)) is not None:
                return items
            if len(self._readers) >= _MAX_SHAPES:
                self._readers.clear()
            alike = [row for row in self._sample if row.keys() == value.keys()]
            reader = self._readers[shape] = self._reader_for(list(value), alike or [value])
        return reader(value)

    def _records_in(self, value: dict[str, Any]) -> list[Any] | None:
        """Return the records that an object wraps, or None if it is an entry itself.

        A list may have a name of its own, but a film with a name and a `cast` is an entry.
        """
        is_entry = self._name_column in value or has_name_column([key for key in value if type(value[key]) is not list])
        return wrapped_records(value, by_name_only=is_entry)

    def _reader_for(self, columns: list[str], sample: list[dict[str, Any]]) -> _Reader:
        imdb_reader = None if self._name_column else self._imdb.reader_for(columns)
        return imdb_reader or EntryColumns(columns, sample, self._kind, self._name_column, self._commas).entry


def _without_bindings(row: dict[str, Any]) -> dict[str, Any]:
    """Unwrap the cells of SPARQL's JSON, which writes each as `{"type": ..., "value": ...}`."""
    is_binding = all(isinstance(cell, dict) and "value" in cell and "type" in cell for cell in row.values())
    return {column: cell["value"] for column, cell in row.items()} if is_binding else row
