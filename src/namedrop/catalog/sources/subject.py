"""What a table is a list of: the columns with its names and its ids."""

from collections.abc import Sequence

from namedrop.catalog.kinds import ANY_NAME, model_kind
from namedrop.tables.columns import Role, column_key, listed, named_column
from namedrop.tables.record import Unreadable


def _headers(kinds: Sequence[str]) -> str:
    return " ".join(f"{kind}_name {kind}_title {kind} {kind}s" for kind in kinds)


# Kinds go from the narrowest: a table of songs and their artists is a list of songs.
_WORKS = "song track game movie film book show series album product".split()
_GOODS = "drug medication medicine software podcast coin cryptocurrency airline".split()
_MAKERS = "brand company player person artist band team place".split()
_OTHERS = "politician candidate legislator athlete celebrity hotel restaurant university organization security".split()
_DETAILS = "actor author app club city stock".split()
"""These mostly describe something else, as in `museum,city`, so they are the names only as the first column."""

_OWN_NAME = Role(
    "name title primary_title nombre titulo titre titel nom",
    "names titles full_name display_name entry_name entity_name original_title original_name",
)
_LABELS = "label item_label entity keyword term"
_KIND_NAME = Role(
    f"{_headers(_WORKS + _GOODS + _MAKERS)} {_LABELS} common_name generic_name official_name long_name "
    f"{_headers(_OTHERS + _DETAILS)} companies"
)
_DETAIL_KEYS = Role(_headers(_DETAILS)).keys
_NAMING_KEYS = _OWN_NAME.keys | Role(_headers(_WORKS + _MAKERS), _LABELS).keys
CODE = Role("ticker tickers ticker_symbol symbol symbols handle handles")
"""The last resort for names."""

_GIVEN_NAME = Role("first_name given_name forename")
_FAMILY_NAME = Role("last_name second_name family_name surname")
_ID = Role("id entry_id qid imdb_id tmdb_id app_id sku geonameid")

NAME_KEYS = _OWN_NAME.keys | _KIND_NAME.keys | CODE.keys | _FAMILY_NAME.keys
OTHER_KEYS = _ID.keys | _GIVEN_NAME.keys


class NoNameColumn(Unreadable):
    """No column holds the names. In JSON this affects one record, and in a table the whole file."""


def has_name_column(columns: Sequence[str]) -> bool:
    """Tell whether a record with these keys is an entry, and not a wrapper with details such as its author."""
    return bool(_label_column(columns) or not _NAMING_KEYS.isdisjoint(map(column_key, columns)))


def name_columns(columns: Sequence[str], chosen: str | None, kind: str, links: Sequence[str]) -> list[str]:
    """Find the column with the names, or the two with people's given and family names.

    Args:
        chosen: The column that the user named, if any.
        kind: The kind that the user stated. It picks among columns such as `song` and `artist`.
        links: The columns that hold Wikidata's addresses, whatever their headers say.
    """
    if chosen:
        if found := named_column(chosen, columns):
            return [found]
        raise _no_name_column(f"there is no column {chosen!r}", columns)
    first = next((column for column in columns if not column_key(column).endswith("id")), None)
    usable = [
        column
        for column in columns
        if column not in links
        and (column == first or column_key(column) not in _DETAIL_KEYS or _subject(column) == column_key(kind))
    ]
    of_kinds = _KIND_NAME.matches(usable)
    if found := _label_column(columns) or _OWN_NAME.first(usable) or _column_of_kind(of_kinds, kind):
        return [found]
    given, family = _GIVEN_NAME.first(usable), _FAMILY_NAME.first(usable)
    if given and family:
        # A column that follows people's names is about them, as their team is.
        comes_first = all(columns.index(given) < columns.index(other) for other in of_kinds)
        if comes_first or model_kind(kind) == "person":
            return [given, family]
    labels = [column for column in columns if column.endswith("Label")]
    if others := of_kinds or labels or CODE.matches(usable):
        return others[:1]
    raise _no_name_column("no column has a usual name for the names", columns)


def id_column(columns: Sequence[str], name_column: str) -> str | None:
    """Find the column with the entries' ids. A song's `artist_id` is not, and would merge the artist's songs."""
    subject, first = _subject(name_column), [column_key(column) for column in columns[:1]]
    kinds = _WORKS if column_key(name_column) == "title" else _WORKS + _MAKERS
    own = f"{subject}id" if subject else next((key for key in first if key.removesuffix("id") in kinds), "")
    return named_column("id", columns) or (own.endswith("id") and named_column(own, columns)) or _ID.first(columns)


def _no_name_column(cause: str, columns: Sequence[str]) -> NoNameColumn:
    return NoNameColumn(f"{cause}: head it 'name' or 'title' (the header is {listed(columns)})")


def _label_column(columns: Sequence[str]) -> str | None:
    """Find a column such as `filmLabel`, which Wikidata's label service adds for `film`."""
    labels = [column for column in columns if column.endswith("Label") and not column.endswith("AltLabel")]
    return next((label for label in labels if label.removesuffix("Label") in columns), None)


def _column_of_kind(columns: list[str], kind: str) -> str | None:
    same_word = [column for column in columns if _subject(column) == column_key(kind)]
    same_kind = [column for column in columns if model_kind(_subject(column)) == model_kind(kind) != ANY_NAME]
    return next(iter(same_word + same_kind), None)


def _subject(column: str) -> str:
    return column_key(column).removesuffix("name").removesuffix("title")
