"""Results as a table, with a row for each mention and a blank one for a post that has none."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from namedrop.errors import NamedropError
from namedrop.output.cells import Cell, as_cell, encodable
from namedrop.result import Result

COLUMNS: dict[str, type] = {
    "id": str, "created_at": str, "lang": str, "author": str, "repost": bool, "text": str,
    "mention": str, "start": int, "end": int, "type": str, "score": float, "match": str,
    "entry_id": str, "entry_name": str, "entry_year": int, "alternatives": str,
}  # fmt: skip
"""What every table starts with."""

EXPLAINING_COLUMNS = ("outcome", "reasons_for", "reasons_against")

MAX_COLUMNS = 4096

MAX_REPEATED_CHARACTERS = 5_000_000
"""Past this, a post's text stands on its first row only: a book with a name on each line would fill the disk."""

OUTCOME, POST, ENTRY, OVERFLOW = range(4)
Extra = tuple[int, str]
"""A further column: where it comes from, which also orders such columns, and its name there."""

_RESERVED = re.compile(r"outcome|reasons_for|reasons_against|text_\d+|entry_.*", re.DOTALL)
"""Read back as ours, even from a table that had no need of them."""

_TEXT = list(COLUMNS).index("text")
_NO_MENTION: list[Cell] = [None] * (len(COLUMNS) - _TEXT - 1)


class Table(NamedTuple):
    """Each row has a cell for each of `COLUMNS`, and then for each of `extras`."""

    extras: list[Extra]
    rows: list[list[Cell]]

    @property
    def columns(self) -> list[str]:
        """The header. A user's column keeps its name unless that is taken or reserved, in any case of letters."""
        names = list(COLUMNS)
        taken = set(names)
        for origin, own in self.extras:
            name = f"entry_{own}" if origin == ENTRY else own
            while name.casefold() in taken or (origin == POST and _RESERVED.fullmatch(name.strip().casefold())):
                name = f"meta_{name}"
            taken.add(name.casefold())
            names.append(name)
        return names

    def rows_under(self, extras: Sequence[Extra]) -> list[list[Cell]]:
        """The rows, laid out for a table with these further columns."""
        if self.extras == extras:
            return self.rows
        own = {extra: place for place, extra in enumerate(self.extras, len(COLUMNS))}
        places = [*range(len(COLUMNS)), *map(own.get, extras)]
        return [[None if place is None else row[place] for place in places] for row in self.rows]


def in_order(extras: Iterable[Extra]) -> list[Extra]:
    """By origin, and then as first seen."""
    return sorted(extras, key=lambda extra: extra[0])


def check_width(extras: int) -> None:
    if len(COLUMNS) + extras > MAX_COLUMNS:
        raise NamedropError(f"the posts have more fields than a table's {MAX_COLUMNS:,} columns: write JSON Lines")


def mention_table(results: Iterable[Result]) -> Table:
    """Results that explain themselves also get a row for each rejected candidate, and `EXPLAINING_COLUMNS`."""
    places: dict[Extra, int] = {}
    rows: list[list[Cell]] = []

    def put(row: list[Cell], origin: int, values: dict[str, Any]) -> None:
        for name, value in values.items():
            place = places.setdefault((origin, encodable(str(name))), len(COLUMNS) + len(places))
            if place >= len(row):
                check_width(len(places))
                row += [None] * (len(COLUMNS) + len(places) - len(row))
            row[place] = as_cell(value)

    for result in results:
        record = result.to_dict()
        get = record.get
        blank = [
            as_cell(get("id")), get("created_at"), as_cell(get("lang")), as_cell(get("author")), get("repost"),
            encodable(record["text"]), *_NO_MENTION,
        ]  # fmt: skip
        if "meta" in record:
            put(blank, POST, record["meta"])
        mentions = record["entities"]
        if "candidates" in record:
            put(blank, OUTCOME, dict.fromkeys(EXPLAINING_COLUMNS))
            accepted = {each["end"]: each for each in record["candidates"] if each["outcome"] == "accepted"}
            mentions = [_explained(mention, accepted) for mention in mentions] or [None]
            mentions += [candidate for candidate in record["candidates"] if candidate["outcome"] != "accepted"]
        for mention in mentions or [None]:
            if mention is None:
                rows.append(blank.copy())
            else:
                rows.append(row := [*blank[: _TEXT + 1], *_mention_cells(mention), *blank[len(COLUMNS) :]])
                if "outcome" in mention:
                    put(row, OUTCOME, {column: _joined(mention.get(column)) for column in EXPLAINING_COLUMNS})
                if "entry" in mention:
                    put(row, ENTRY, mention["entry"].get("meta", {}))
            if len(mentions) * len(result.text) > MAX_REPEATED_CHARACTERS:
                blank[_TEXT] = None
    width = len(COLUMNS) + len(places)
    for row in rows:
        if len(row) < width:
            row += [None] * (width - len(row))
    extras = in_order(places)
    return Table(extras, Table(list(places), rows).rows_under(extras))


def _explained(mention: dict[str, Any], accepted: dict[int, dict[str, Any]]) -> dict[str, Any]:
    """Give a mention the reasons of its candidate, which ends where it does or before its closing punctuation."""
    ends = range(mention["end"], mention["start"], -1)
    candidate = next((accepted[end] for end in ends if end in accepted), {})
    return {column: candidate.get(column) for column in EXPLAINING_COLUMNS} | mention | {"outcome": "accepted"}


def _joined(cell: str | list[str] | None) -> str | None:
    return "; ".join(cell) or None if isinstance(cell, list) else cell


def _mention_cells(mention: dict[str, Any]) -> list[Cell]:
    entry = mention.get("entry", {})
    alternatives = "|".join([other["id"] for other in mention.get("alternatives", ())]) or None
    return [
        encodable(mention["text"]), mention["start"], mention["end"], mention["type"], mention["score"],
        mention.get("match"), entry.get("id"), entry.get("name"), entry.get("year"), alternatives,
    ]  # fmt: skip
