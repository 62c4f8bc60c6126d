"""Entries in a table."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from namedrop.catalog.entry import MAX_NAME_LENGTH, Entry, with_kind
from namedrop.catalog.kinds import ANY_NAME, model_kind
from namedrop.catalog.sources.titles import parse_movielens_title, parse_title
from namedrop.errors import NamedropError
from namedrop.tables.columns import Role, Vocabulary, cell_text, column_key, id_text, is_rounded, listed, named_column
from namedrop.tables.dates import parse_time
from namedrop.tables.record import BadRecord, Unreadable

_WORKS = "song track game movie film book show series album product".split()
_KINDS = [*_WORKS, *"brand company player person artist band team place".split()]
"""From the narrowest: a table of songs and their artists is a list of songs."""

_PLAIN_NAMES = "name title primary_title nombre titulo titre titel nom"
_NAME = Role(
    _PLAIN_NAMES,
    "names titles full_name display_name entry_name entity_name original_title original_name",
    " ".join(f"{kind}_name {kind}_title {kind} {kind}s" for kind in _KINDS),
    "label item_label entity keyword term",
)
_ID = Role("id entry_id qid imdb_id tmdb_id app_id sku")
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
_REQUIRE = Role("require requires required must_include must_contain")
_EXCLUDE = Role("exclude excludes excluded must_not_include must_not_contain")

VOCABULARY = Vocabulary(
    _NAME.keys,
    _ID.keys | _TYPE.keys | _YEAR.keys | _POPULARITY.keys | _ALIASES.keys | _REQUIRE.keys | _EXCLUDE.keys | {"tconst"},
    unquoted=frozenset(["tconst", "titleid", "nconst"]),
)

_WIKIDATA_ITEM = re.compile(r"<?https?://www\.wikidata\.org/(?:entity|wiki)/(Q\d+)>?")
_LANGUAGE_TAG = re.compile(r'"(.*)"@[a-z][\w-]*')
_FOUR_DIGIT_YEAR = re.compile(r"(?<![\d.])(1[0-9]|20)\d\d(?!\d)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([,'\s])\d{3})(?:\1\d{3})*(?:[.,]\d+)?|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_DECIMAL_COMMA = re.compile(r"[\d.]+,\d\d?|\d+(?:\.\d{3}){2,}")
_QUOTED_ITEM = re.compile(r""""((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)'""")
_NO_VALUE = {"\\N", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "-"}
"""Only in a column that may be empty. A name is always a name."""

_YES_OR_NO = set("yes no y n true false t f 1 0 x ✓ ✔ sí si verdadero falso oui non ja nein".split())


def has_name_column(columns: Sequence[str]) -> bool:
    return bool(_label_column(columns) or _NAME.matches(columns))


def _label_column(columns: Sequence[str]) -> str | None:
    """Wikidata's label service adds `filmLabel` for `film`."""
    labels = [column for column in columns if column.endswith("Label") and not column.endswith("AltLabel")]
    return next((label for label in labels if label.removesuffix("Label") in columns), None)


class EntryColumns:
    """Which column is which, for the records that have these columns."""

    def __init__(self, columns: list[str], sample: list[dict[Any, Any]], kind: str, name_column: str | None) -> None:
        def shows(column: str | None, pattern: re.Pattern[str]) -> bool:
            return any(type(cell := row.get(column)) is str and pattern.fullmatch(cell) for row in sample)

        items = [column for column in columns if shows(column, _WIKIDATA_ITEM)]
        self._kind = kind
        self._name = _name_column(columns, name_column, items, kind)
        rest = [column for column in columns if column != self._name]
        subject = self._name.removesuffix("Label")
        self._id = subject if subject in items else _id_column(rest, self._name) or _ITEM.first(items)
        self._is_wikidata = self._id in items
        rest = [column for column in rest if column != self._id]
        self._type = _TYPE.first(column for column in rest if column not in items)
        self._year, self._popularity = _YEAR.first(rest), _POPULARITY.first(rest)
        # Whether 40.000 is forty or forty thousand, the column's other values show, or else its name.
        is_count = column_key(self._popularity or "popularity") != "popularity"
        self._has_thousands_points = is_count or shows(self._popularity, _DECIMAL_COMMA)
        self._require, self._exclude = _words_column(_REQUIRE, rest, sample), _words_column(_EXCLUDE, rest, sample)
        self._aliases = _ALIASES.matches(rest) + [column for column in rest if column == f"{subject}AltLabel"]
        self._other_names = _OTHER_NAME.matches(rest)
        self._is_movielens = {"movieid", "genres"} <= set(map(column_key, columns))
        self._has_nested_meta = "meta" in rest
        # `catalog suggest` quotes posts to whoever edits its file. They are no part of an entry.
        self._evidence = [column for column in rest if column.startswith("evidence_") and "evidence_posts" in rest]

    def entry(self, record: dict[Any, Any]) -> Entry | None:
        """What is left of the record becomes the entry's `meta`."""
        name = record.get(self._name)
        if type(name) is not str:
            if isinstance(name, dict | list):
                raise Unreadable(f"{self._name!r} is not text")
            name = cell_text(name)
        name = name.strip()
        entry_id = id_text(record.get(self._id, ""))
        if self._is_wikidata:
            entry_id = item[1] if (item := _WIKIDATA_ITEM.fullmatch(entry_id)) else entry_id
            name = tagged[1] if (tagged := _LANGUAGE_TAG.fullmatch(name)) else name
            if name in (entry_id, ""):  # the item has no label in the query's language
                return None
        if not name:
            if cell_text(next(iter(record.values()))).strip(" :").lower() in ("total", "totals"):
                return None
            raise Unreadable(f"its {self._name!r} is empty")
        cells = record.copy()
        del cells[self._name]
        if is_rounded(entry_id):
            entry_id = ""
        else:
            cells.pop(self._id, None)
        for column in self._evidence:
            cells.pop(column, None)
        year, popularity, kind = None, None, self._kind
        aliases: tuple[str, ...] = ()
        if (name[-1] in ")]" or ", " in name) and len(name) <= MAX_NAME_LENGTH:
            name, year, aliases = parse_movielens_title(name) if self._is_movielens else parse_title(name)
        if self._type and (stated := cell_text(cells.pop(self._type, "")).strip()) and stated not in _NO_VALUE:
            kind = stated
        if self._year and (stated_year := _year(cells.get(self._year))) is not None:
            year = stated_year
            if len(cell_text(cells[self._year])) <= 6:  # a whole date says more than its year, so it is kept
                del cells[self._year]
        if (
            self._popularity
            and (popularity := _number(cells.get(self._popularity), self._has_thousands_points)) is not None
        ):
            del cells[self._popularity]
        for column in self._aliases:
            aliases += _items(cells.pop(column, None), name)
        for column in self._other_names:
            if (other := cell_text(cells.pop(column, None)).strip()) and other != name and other not in _NO_VALUE:
                aliases += (other,)
        require = _take_words(cells, self._require) if self._require else ()
        exclude = _take_words(cells, self._exclude) if self._exclude else ()
        if cells:
            if self._has_nested_meta and isinstance(cells.get("meta"), dict):
                cells = cells.pop("meta") | cells
            cells = {column: cell for column, cell in cells.items() if cell is not None and cell != ""}
        entry_id = "" if entry_id in _NO_VALUE else entry_id
        entry = new_entry(name, entry_id, kind, aliases, year, popularity, require, exclude, cells)
        return with_kind(entry, self._kind)  # an export writes the type `name` for an entry that has none


def _words_column(role: Role, columns: list[str], sample: list[dict[Any, Any]]) -> str | None:
    """A reading list's `Required` says yes or no, and is not words that a post must hold."""
    for column in role.matches(columns):
        cells = [cell for row in sample if cell_text(cell := row.get(column)).strip()]
        if sum(map(_is_yes_or_no, cells)) <= max(len(cells) / 2, 1):
            return column
    return None


def _take_words(cells: dict[Any, Any], column: str) -> tuple[str, ...]:
    return () if _is_yes_or_no(cells.get(column)) else _items(cells.pop(column, None))


def _is_yes_or_no(cell: Any) -> bool:
    return id_text(cell).lower() in _YES_OR_NO


def is_nameless(row: BadRecord) -> bool:
    return row.reason.endswith(" is empty")


def new_entry(*fields: Any) -> Entry:
    try:
        return Entry(*fields)
    except NamedropError as error:
        raise Unreadable(str(error).rpartition(": ")[0] or error) from None


def entry_named(line: str, kind: str = ANY_NAME) -> Entry:
    name, year = line.strip(), None
    if not name:
        raise Unreadable("its name is empty")
    if (name[-1] in ")]" or ", " in name) and len(name) <= MAX_NAME_LENGTH:
        name, year, _ = parse_title(name)
    return new_entry(name, "", kind, (), year)


def _name_column(columns: list[str], chosen: str | None, items: list[str], kind: str) -> str:
    if chosen:
        found = named_column(chosen, columns)
    else:
        usual = _NAME.matches(column for column in columns if column not in items)
        # Given a table of songs and their artists, `--type artist` says which is meant.
        of_kind = [column for column in usual if model_kind(_subject(column)) == model_kind(kind) != ANY_NAME]
        found = _label_column(columns) or next(iter(of_kind + usual), None)
        found = found or next((column for column in columns if column.endswith("Label")), None)
    if found is None:
        cause = f"there is no column {chosen!r}" if chosen else "no column has a usual name for the names"
        raise NoNameColumn(f"{cause}: head it 'name' or 'title' (the header is {listed(columns)})")
    return found


def _subject(column: str) -> str:
    return column_key(column).removesuffix("name").removesuffix("title")


def _id_column(columns: list[str], name_column: str) -> str | None:
    """A song's `artist_id` is not its id, and taking it for one would merge the artist's songs."""
    subject, first = _subject(name_column), [column_key(column) for column in columns[:1]]
    kinds = _WORKS if column_key(name_column) == "title" else _KINDS
    own = f"{subject}id" if subject else next((key for key in first if key.removesuffix("id") in kinds), "")
    return named_column("id", columns) or (own.endswith("id") and named_column(own, columns)) or _ID.first(columns)


class NoNameColumn(Unreadable):
    """A fault of one record in JSON, and of the whole file in a table."""


def _year(value: Any) -> int | None:
    if type(value) is str:
        return _year_in(value)
    return value.year if hasattr(value, "year") else _year_in(cell_text(value))


@lru_cache(maxsize=4096)
def _year_in(text: str) -> int | None:
    text = text.strip()
    if re.fullmatch(r"-?\d{1,4}(\.0+)?", text):
        return int(float(text)) or None
    if found := _FOUR_DIGIT_YEAR.search(text):
        return int(found[0])
    if (number := _number(text, True)) is not None and 1000 <= number < 2200 and number.is_integer():
        return int(number)
    try:
        time = parse_time(text, "dmy")  # the year is the same in either order
    except ValueError:
        return None
    return time.year if time else None


def _number(value: Any, has_thousands_points: bool) -> float | None:
    try:
        if has_thousands_points and type(value) is str and "." in value and _THOUSANDS.fullmatch(value):
            raise ValueError(value)
        return float(value)
    except (TypeError, OverflowError):
        return None
    except ValueError:
        text = unicodedata.normalize("NFKC", value).strip()
    if grouped := _THOUSANDS.fullmatch(text):
        text = text.replace(grouped[1] or ".", "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def _items(value: Any, besides: str = "") -> tuple[str, ...]:
    """A list, or a cell that holds one. Commas separate only where nothing surer does."""
    if not value:
        return ()
    if isinstance(value, list):
        items = [cell_text(item) for item in value if not isinstance(item, dict | list)]
    elif (text := cell_text(value).strip()) in _NO_VALUE or text == "[]":
        return ()
    elif text.startswith(('["', "['")) and text.endswith("]"):
        items = [re.sub(r"\\(['\"\\])", r"\1", double or single) for double, single in _QUOTED_ITEM.findall(text)]
    elif separator := next((mark for mark in "|;\n" if mark in text), None):
        items = text.split(separator)
    else:
        items = re.split(r"(?<!\d),|,(?!\d{3})", text)
    return tuple([stripped for item in items if (stripped := item.strip()) and stripped != besides])
