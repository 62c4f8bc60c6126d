"""Entries in a table."""

import re
from typing import Any

from namedrop.catalog.entry import MAX_NAME_LENGTH, Entry, with_kind
from namedrop.catalog.kinds import ANY_NAME
from namedrop.catalog.sources.cells import (
    DECIMAL_COMMA,
    NO_VALUE,
    CommaRule,
    is_yes_or_no,
    parse_number,
    parse_year,
    split_names,
    split_words,
)
from namedrop.catalog.sources.subject import CODE, NAME_KEYS, OTHER_KEYS, id_column, name_columns
from namedrop.catalog.sources.titles import parse_movielens_title, parse_title
from namedrop.errors import NamedropError
from namedrop.tables.columns import Role, Vocabulary, cell_text, column_key, id_text, is_rounded, named_column
from namedrop.tables.record import BadRecord, Unreadable

_ITEM = Role("item link url uri entity wikidata wikidata_id wikidata_url")
_TYPE = Role("type kind entity_type title_type media_type tipo")
_YEAR = Role(
    "year release_year start_year original_publication_year publication_year year_published year_released año jahr",
    "release_date released first_air_date publication_date published premiered",
)
_POPULARITY = Role("popularity sitelinks num_votes vote_count votes ratings_count")
_ALIASES = Role("aliases alias aka also_known_as alt_names alternative_names alternate_names alternative_titles "
                "alt_titles other_names synonyms alt_label alt_labels")  # fmt: skip
_OTHER_NAME = Role("original_title original_name")
_NICKNAMES = Role("nickname nicknames known_as web_name")
_REQUIRE = Role("require requires required must_include must_contain")
_EXCLUDE = Role("exclude excludes excluded must_not_include must_not_contain")

VOCABULARY = Vocabulary(
    NAME_KEYS,
    OTHER_KEYS
    | _TYPE.keys
    | _YEAR.keys
    | _POPULARITY.keys
    | _ALIASES.keys
    | _REQUIRE.keys
    | _EXCLUDE.keys
    | {"tconst"},
    unquoted=frozenset(["tconst", "titleid", "nconst"]),
)

_MAX_BARE_YEAR_LENGTH = len("1995.0")
_WIKIDATA_ITEM = re.compile(r"<?https?://www\.wikidata\.org/(?:entity|wiki)/(Q\d+)>?")
_LANGUAGE_TAG = re.compile(r'"(.*)"@[a-z][\w-]*')


class EntryColumns:
    """The role of each column of a table, and the reader for records that have these columns."""

    def __init__(
        self, columns: list[str], sample: list[dict[Any, Any]], kind: str, name_column: str | None, commas: CommaRule
    ) -> None:
        def has_match(column: str | None, pattern: re.Pattern[str]) -> bool:
            return any(type(cell := row.get(column)) is str and pattern.fullmatch(cell) for row in sample)

        item_columns = [column for column in columns if has_match(column, _WIKIDATA_ITEM)]
        self._kind = kind
        names = name_columns(columns, name_column, kind, item_columns)
        self._name, self._given_name = names[-1], names[0] if len(names) > 1 else None
        # A surname, a ticker or a handle says more under its own header, so its column also stays in `meta`.
        self._keeps_name = bool(self._given_name or CODE.matches([self._name]))

        rest = [column for column in columns if column != self._name]
        subject = self._name.removesuffix("Label")
        self._id = subject if subject in item_columns else id_column(rest, self._name) or _ITEM.first(item_columns)
        self._is_wikidata = self._id in item_columns
        # In Nasdaq's screener, a company's classes of shares can have one name, and differ only by symbol.
        self._symbol = named_column("symbol", rest) if named_column("last sale", rest) else None

        rest = [column for column in rest if column != self._id]
        self._type = _TYPE.first(column for column in rest if column not in item_columns)
        self._year, self._popularity = _YEAR.first(rest), _POPULARITY.first(rest)
        # Whether 40.000 is forty or forty thousand, the column's other values show, or else its name.
        is_count = column_key(self._popularity or "popularity") != "popularity"
        self._has_thousands_points = is_count or has_match(self._popularity, DECIMAL_COMMA)
        self._require, self._exclude = _words_column(_REQUIRE, rest, sample), _words_column(_EXCLUDE, rest, sample)

        aliases = _ALIASES.matches(rest) + [column for column in rest if column == f"{subject}AltLabel"]
        self._nicknames = _NICKNAMES.matches(rest)
        self._aliases, self._commas = list(dict.fromkeys(aliases + self._nicknames)), commas
        self._other_names = _OTHER_NAME.matches(rest)

        self._is_movielens = {"movieid", "genres"} <= set(map(column_key, columns))
        self._has_nested_meta = "meta" in rest
        # `catalog suggest` quotes posts to whoever edits its file. They are no part of an entry.
        self._evidence = [column for column in rest if column.startswith("evidence_") and "evidence_posts" in rest]

    def entry(self, record: dict[Any, Any]) -> Entry | None:
        """Return a record's entry, or None if the record is to be skipped. Unused cells become the entry's `meta`."""
        name, entry_id = self._name_and_id(record)
        if not name:
            return None
        cells = record.copy()
        if not self._keeps_name:
            del cells[self._name]
        if is_rounded(entry_id):
            entry_id = ""
        else:
            cells.pop(self._id, None)
        for column in self._evidence:
            cells.pop(column, None)
        year, kind = None, self._kind
        aliases: tuple[str, ...] = ()
        if (name[-1] in ")]" or ", " in name) and len(name) <= MAX_NAME_LENGTH:
            name, year, aliases = parse_movielens_title(name) if self._is_movielens else parse_title(name)
        if self._type and (stated := cell_text(cells.pop(self._type, "")).strip()) and stated not in NO_VALUE:
            kind = stated
        if self._year and (stated_year := _take_year(cells, self._year)) is not None:
            year = stated_year
        popularity = self._take_popularity(cells, self._popularity) if self._popularity else None
        if self._aliases or self._other_names:
            aliases += self._take_aliases(cells, name)
        require = _take_words(cells, self._require) if self._require else ()
        exclude = _take_words(cells, self._exclude) if self._exclude else ()
        meta = self._as_meta(cells) if cells else cells
        entry_id = "" if entry_id in NO_VALUE else entry_id
        entry = new_entry(name, entry_id, kind, aliases, year, popularity, require, exclude, meta)
        return with_kind(entry, self._kind)  # an export writes the type `name` for an entry that has none

    def _name_and_id(self, record: dict[Any, Any]) -> tuple[str, str]:
        """Read a record's name and id. The name is empty for a record to skip, such as a row of totals."""
        name = record.get(self._name)
        if type(name) is not str:
            if isinstance(name, dict | list):
                raise Unreadable(f"{self._name!r} is not text")
            name = cell_text(name)
        name = name.strip()
        if self._given_name:
            name = f"{cell_text(record.get(self._given_name)).strip()} {name}".strip()
        entry_id = id_text(record.get(self._id or self._symbol, ""))
        if self._is_wikidata:
            entry_id = item[1] if (item := _WIKIDATA_ITEM.fullmatch(entry_id)) else entry_id
            name = tagged[1] if (tagged := _LANGUAGE_TAG.fullmatch(name)) else name
            if name == entry_id:  # the item has no label in the query's language
                name = ""
        elif not name and cell_text(next(iter(record.values()))).strip(" :").lower() not in ("total", "totals"):
            raise Unreadable(f"its {self._name!r} is empty")
        return name, entry_id

    def _take_popularity(self, cells: dict[Any, Any], column: str) -> float | None:
        """Read the popularity, and remove its cell if that holds a number."""
        if (popularity := parse_number(cells.get(column), self._has_thousands_points)) is not None:
            del cells[column]
        return popularity

    def _take_aliases(self, cells: dict[Any, Any], name: str) -> tuple[str, ...]:
        """Read the aliases, and remove their cells, except those of nicknames."""
        aliases: list[str] = []
        for column in self._aliases:
            cell = cells.get(column) if column in self._nicknames else cells.pop(column, None)
            if cell and cell != name:
                at_commas = column.endswith("AltLabel") or self._commas.splits(column, cell)
                aliases += [alias for alias in split_names(cell, at_commas=at_commas) if alias != name]
        for column in self._other_names:
            if (other := cell_text(cells.pop(column, None)).strip()) and other != name and other not in NO_VALUE:
                aliases.append(other)
        return tuple(aliases)

    def _as_meta(self, cells: dict[Any, Any]) -> dict[Any, Any]:
        """Return the cells that are not empty, with those of a nested `meta` object beside them."""
        if self._has_nested_meta and isinstance(cells.get("meta"), dict):
            cells = cells.pop("meta") | cells
        return {column: cell for column, cell in cells.items() if cell is not None and cell != ""}


def _take_year(cells: dict[Any, Any], column: str) -> int | None:
    """Read the year, and remove its cell. A whole date says more than its year, so it is kept."""
    year = parse_year(cells.get(column))
    if year is not None and len(cell_text(cells[column])) <= _MAX_BARE_YEAR_LENGTH:
        del cells[column]
    return year


def _words_column(role: Role, columns: list[str], sample: list[dict[Any, Any]]) -> str | None:
    """Find the role's column of words. One that says yes or no, as a reading list's `Required` does, is not it."""
    for column in role.matches(columns):
        cells = [cell for row in sample if cell_text(cell := row.get(column)).strip()]
        if sum(map(is_yes_or_no, cells)) <= max(len(cells) / 2, 1):
            return column
    return None


def _take_words(cells: dict[Any, Any], column: str) -> tuple[str, ...]:
    return () if is_yes_or_no(cells.get(column)) else split_words(cells.pop(column, None))


def is_nameless(row: BadRecord) -> bool:
    """Tell whether a row was unreadable only because its name is empty."""
    return row.reason.endswith(" is empty")


def new_entry(*fields: Any) -> Entry:
    """Make an `Entry`, and raise `Unreadable` if its fields are not valid."""
    try:
        return Entry(*fields)
    except NamedropError as error:
        raise Unreadable(str(error).rpartition(": ")[0] or error) from None


def entry_named(line: str, kind: str = ANY_NAME) -> Entry:
    """Make an entry from a line of a plain list, which may end with a year."""
    name, year = line.strip(), None
    if not name:
        raise Unreadable("its name is empty")
    if (name[-1] in ")]" or ", " in name) and len(name) <= MAX_NAME_LENGTH:
        name, year, _ = parse_title(name)
    return new_entry(name, "", kind, (), year)
