"""One name on a user's list."""

import logging
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from types import MappingProxyType
from typing import Any

import orjson

from namedrop.catalog.identity import folded_names, is_public_id, linked, stated_kind
from namedrop.catalog.kinds import ANY_NAME
from namedrop.errors import NamedropError

MAX_NAME_LENGTH = 500
MAX_YEAR = 9999

_QUOTED_LENGTH = 40  # how much of a name or an id a message shows
_MAX_INTEGER_BITS = 63
_GENERATED_ID_BYTES = 8

_NO_META: Mapping[str, Any] = MappingProxyType({})

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Entry:
    """One thing on a user's list: its name, its other names, and the facts that help to recognize it."""

    name: str
    id: str = ""
    """If empty, a stable one is made from the name, type and year."""
    type: str = ANY_NAME
    aliases: tuple[str, ...] = ()
    year: int | None = None
    popularity: float | None = None
    require: tuple[str, ...] = ()
    """Words or phrases of which a post must hold at least one."""
    exclude: tuple[str, ...] = ()
    """Words or phrases of which a post must hold none."""
    meta: Mapping[str, Any] = field(default_factory=lambda: _NO_META, hash=False)
    """The user's other columns."""

    def __post_init__(self) -> None:
        set_field = object.__setattr__
        if not (
            isinstance(self.aliases, tuple) and isinstance(self.require, tuple) and isinstance(self.exclude, tuple)
        ):
            self._convert_to_tuples()
        for name in (self.name, *self.aliases):
            if not isinstance(name, str) or not name.strip():
                raise NamedropError(f"a catalog name must be text that is not empty, but got {name!r}")
            if len(name) > MAX_NAME_LENGTH:
                raise NamedropError(
                    f"the name {name[:_QUOTED_LENGTH]!r}... is over {MAX_NAME_LENGTH} characters: shorten it"
                )
        if self.year is not None or self.popularity is not None:
            self._convert_numbers()
        if not self.type or _is_missing(self.type):
            set_field(self, "type", ANY_NAME)
        if self.meta is not _NO_META:
            set_field(self, "meta", MappingProxyType(dict(self.meta)) if self.meta else _NO_META)
        if self.id == "" or _is_missing(self.id):
            identity = f"{self.name}\0{self.type}\0{self.year or ''}".encode(errors="replace")
            set_field(self, "id", blake2b(identity, digest_size=_GENERATED_ID_BYTES).hexdigest())
        elif not isinstance(self.id, str):
            set_field(self, "id", str(self.id))

    def _convert_to_tuples(self) -> None:
        for name in ("aliases", "require", "exclude"):
            if not isinstance(values := getattr(self, name), tuple):
                given = () if _is_missing(values) else (values,) if isinstance(values, str) else tuple(values)
                object.__setattr__(self, name, given)

    def _convert_numbers(self) -> None:
        """Make the year and the popularity plain numbers or None, and refuse a year that is out of range."""
        if self.year is not None and not isinstance(self.year, int):
            object.__setattr__(self, "year", _as_number(self.year, int, "year"))
        if self.year is not None and abs(self.year) > MAX_YEAR:
            raise NamedropError(f"the year of {self.name[:_QUOTED_LENGTH]!r} has over four digits: pass a year or None")
        if self.popularity is not None and not _is_storable(self.popularity):
            object.__setattr__(self, "popularity", _as_number(self.popularity, float, "popularity"))
        if self.popularity is not None and not math.isfinite(self.popularity):
            object.__setattr__(self, "popularity", None)

    def __reduce__(self) -> tuple[Any, ...]:
        return Entry, self._fields()

    def _fields(self) -> tuple[Any, ...]:
        return (
            self.name, self.id, self.type, self.aliases, self.year, self.popularity,
            self.require, self.exclude, dict(self.meta),
        )  # fmt: skip


def _is_missing(value: object) -> bool:
    """Tell whether a value is None, or the NaN that a data frame has for an empty cell."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def _is_storable(number: object) -> bool:
    return isinstance(number, float) or (isinstance(number, int) and number.bit_length() <= _MAX_INTEGER_BITS)


def _as_number(value: Any, kind: type, field_name: str) -> Any:
    try:
        return None if math.isnan(float(value)) else kind(float(value))
    except (TypeError, ValueError, OverflowError) as error:
        raise NamedropError(f"an entry's {field_name} is {value!r}: pass a number or None") from error


def has_own_id(entry: Entry) -> bool:
    """Tell whether the entry's id was given, and not generated from its name, type and year."""
    return entry.id != replace(entry, id="").id


def with_kind(entry: Entry, kind: str) -> Entry:
    """Return the entry with this kind, if it states none. A generated id is generated again."""
    if entry.type != ANY_NAME or kind == ANY_NAME:
        return entry
    return replace(entry, type=kind, id=entry.id if has_own_id(entry) else "")


def pack_entry(entry: Entry) -> bytes:
    """Encode an entry as a JSON array of its fields, in order."""
    try:
        return orjson.dumps(entry._fields(), default=str, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError as error:
        raise NamedropError(f"the entry {entry.name!a} cannot be stored ({error}): fix that row") from error


def unpack_entry(packed: bytes) -> Entry:
    """Decode an entry that `pack_entry` encoded."""
    return Entry(*orjson.loads(packed))


def merge_by_id(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Merge the rows that share an id into one entry, unless they are different things. Order does not matter."""
    merged: dict[str, Entry] = {}
    repeated: dict[str, list[Entry]] = {}
    for entry in entries:
        if (first := merged.setdefault(entry.id, entry)) is not entry:
            repeated.setdefault(entry.id, [first]).append(entry)
    reused = []
    for entry_id, rows in repeated.items():
        things = [_merge_rows(thing) for thing in _group_by_thing(rows)]
        if len(things) > 1:
            reused.append(entry_id)
            del merged[entry_id]
            things = [replace(thing, id=f"{entry_id}:{replace(thing, id='').id}") for thing in things]
        merged.update({thing.id: thing for thing in things})
    if reused:
        message = "%d catalog id(s), such as %r, stand for several things, so each of those gets a longer id"
        _log.warning(message, len(reused), min(reused)[:_QUOTED_LENGTH])
    return merged


def _group_by_thing(rows: list[Entry]) -> list[list[Entry]]:
    """Split the rows of one id into the things that they describe.

    They are one thing unless years or kinds show that the id is reused. Then only a shared name joins rows.
    """
    if is_public_id(rows[0].id):
        return [rows]
    groups = linked(rows, lambda row: folded_names(row.name, *row.aliases))
    years: list[set[object]] = [{row.year for row in group} for group in groups]
    kinds: list[set[object]] = [{stated_kind(row.type) for row in group} for group in groups]
    return [rows] if _agree(years) and _agree(kinds) else groups


def _agree(values: list[set[object]]) -> bool:
    """Tell whether the groups that state a value have one in common."""
    stated = [known for each in values if (known := each - {None})]
    return not stated or bool(set.intersection(*stated))


def _merge_rows(rows: list[Entry]) -> Entry:
    rows = sorted(rows, key=pack_entry)
    first = rows[0]
    meta: dict[str, Any] = {}
    for row in rows:
        meta |= {column: cell for column, cell in row.meta.items() if column not in meta}
    return replace(
        first,
        type=next((row.type for row in rows if row.type != ANY_NAME), ANY_NAME),
        aliases=tuple(sorted({name for row in rows for name in (row.name, *row.aliases)} - {first.name})),
        year=min((row.year for row in rows if row.year is not None), default=None),
        popularity=max((row.popularity for row in rows if row.popularity is not None), default=None),
        require=tuple(sorted({words for row in rows for words in row.require})),
        exclude=tuple(sorted({words for row in rows for words in row.exclude})),
        meta=meta,
    )
