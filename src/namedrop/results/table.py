"""Results as a table, with a row for each mention and a blank one for a post that has none."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import orjson

from namedrop.errors import NamedropError
from namedrop.posts.in_results import unguarded
from namedrop.results.cells import Cell, as_cell, encodable
from namedrop.results.json_lines import to_json
from namedrop.results.result import Result
from namedrop.tables.columns import cell_text, id_text

COLUMNS: dict[str, type] = {
    "id": str, "created_at": str, "lang": str, "author": str, "repost": bool, "text": str,
    "mention": str, "start": int, "end": int, "type": str, "score": float, "match": str,
    "entry_id": str, "entry_name": str, "entry_year": int, "alternatives": str,
}  # fmt: skip
"""What every table starts with."""

EXPLAINING_COLUMNS = ("outcome", "reasons_for", "reasons_against")

NEAR_MISS_COLUMN = "near_misses"
"""Holds JSON on a post's first row. Rows of their own would be counted as mentions."""

_LONGEST_CELL = 32_767  # in Excel

MAX_COLUMNS = 4096

MAX_REPEATED_CHARACTERS = 5_000_000
"""Past this, a post's text is written on its first row only: a book with a name on each line would fill the disk."""

OUTCOME, POST, ENTRY, NEAR_MISSES, OVERFLOW = range(5)
Extra = tuple[int, str]
"""An extra column: where it comes from, which also orders such columns, and its name there."""

_RESERVED = re.compile(r"near_misses|outcome|reasons_for|reasons_against|text_\d+|entry_.*", re.DOTALL)
"""Names that the reader takes for namedrop's own columns, even in a table that does not need them."""

_TEXT = list(COLUMNS).index("text")
_NO_MENTION: list[Cell] = [None] * (len(COLUMNS) - _TEXT - 1)


class MentionTable(NamedTuple):
    """Rows that have a cell for each of `COLUMNS`, and then for each of `extras`."""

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
        """Return the rows, laid out for a table with these extra columns."""
        if self.extras == extras:
            return self.rows
        own = {extra: position for position, extra in enumerate(self.extras, len(COLUMNS))}
        positions = [*range(len(COLUMNS)), *map(own.get, extras)]
        return [[None if position is None else row[position] for position in positions] for row in self.rows]


def in_order(extras: Iterable[Extra]) -> list[Extra]:
    """Sort extra columns by origin, and then as first seen."""
    return sorted(extras, key=_origin)


def _origin(extra: Extra) -> int:
    origin, _ = extra
    return origin


def check_width(extras: int) -> None:
    """Raise `NamedropError` if this many extra columns make the table too wide."""
    if len(COLUMNS) + extras > MAX_COLUMNS:
        raise NamedropError(f"the posts have more fields than a table's {MAX_COLUMNS:,} columns: write JSON Lines")


class _ExtraColumns:
    """The extra columns of a table that is being built, in the order in which they first get a value."""

    def __init__(self) -> None:
        self._positions: dict[Extra, int] = {}

    def put(self, row: list[Cell], origin: int, values: dict[str, Any]) -> None:
        """Set the row's cells to these values, adding columns and extending the row as needed."""
        positions = self._positions
        for name, value in values.items():
            position = positions.setdefault((origin, encodable(str(name))), len(COLUMNS) + len(positions))
            if position >= len(row):
                check_width(len(positions))
                row += [None] * (len(COLUMNS) + len(positions) - len(row))
            row[position] = as_cell(value)

    def table(self, rows: list[list[Cell]]) -> MentionTable:
        """Pad the rows to one width, and return them as a table with its extra columns in order."""
        width = len(COLUMNS) + len(self._positions)
        for row in rows:
            if len(row) < width:
                row += [None] * (width - len(row))
        extras = in_order(self._positions)
        return MentionTable(extras, MentionTable(list(self._positions), rows).rows_under(extras))


def mention_table(results: Iterable[Result]) -> MentionTable:
    """Lay out results with a row for each mention.

    Results that explain themselves also get a row for each rejected candidate, and `EXPLAINING_COLUMNS`.
    """
    extras = _ExtraColumns()
    put = extras.put
    rows: list[list[Cell]] = []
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
            mentions = _with_candidates(mentions, record["candidates"])
        first_row = len(rows)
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
        if "near_misses" in record:
            put(rows[first_row], NEAR_MISSES, {NEAR_MISS_COLUMN: _near_misses_cell(record["near_misses"])})
    return extras.table(rows)


def _with_candidates(mentions: list[dict[str, Any]], candidates: list[dict[str, Any]]) -> list[dict[str, Any] | None]:
    """Return the mentions with their reasons, or None for a blank row, and then the rejected candidates."""
    accepted = {candidate["end"]: candidate for candidate in candidates if candidate["outcome"] == "accepted"}
    rejected = [candidate for candidate in candidates if candidate["outcome"] != "accepted"]
    if not mentions:
        return [None, *rejected]
    return [*[_explained(mention, accepted) for mention in mentions], *rejected]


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


def mention_from_row(row: dict[str, Any], *, guarded: bool) -> dict[str, Any] | None:
    """Read a row's mention as its record. `guarded` says that the file is CSV, whose formulas have an apostrophe."""

    def cell(column: str) -> str:
        return unguarded(cell_text(row.get(column))) if guarded else cell_text(row.get(column))

    if not cell("start"):
        return None
    mention: dict[str, Any] = {
        "start": int(id_text(row["start"])),
        "end": int(id_text(row.get("end"))),
        "text": cell("mention"),
        "type": cell("type"),
    }
    mention |= {"score": float(cell("score").replace(",", ".")), "match": cell("match")}
    if cell("entry_name"):
        mention["entry"] = {"id": cell("entry_id"), "name": cell("entry_name"), "year": id_text(cell("entry_year"))}
        mention["alternatives"] = [
            {"id": other, "name": cell("entry_name")} for other in cell("alternatives").split("|") if other
        ]
    return mention


def post_from_cells(cells: dict[str, Any]) -> dict[str, Any]:
    """Read the cells of a row's post as its record, with the user's own columns under `meta`."""
    record: dict[str, Any] = {name: cells[name] or None for name in ("created_at", "lang", "author") if name in cells}
    record["repost"] = cell_text(cells.get("repost")).lower() in ("true", "1")
    record["meta"] = {name: cell for name, cell in cells.items() if name not in COLUMNS and cell not in (None, "")}
    return record


def _near_misses_cell(records: list[dict[str, Any]]) -> str:
    """Write as many as fit in a cell, without their catalog columns."""
    parts, length = [], 1
    for record in records:
        entry = {name: value for name, value in record["entry"].items() if name != "meta"}
        part = to_json(record | {"entry": entry})
        if (length := length + len(part) + 1) > _LONGEST_CELL:
            break
        parts.append(part.decode())
    return f"[{','.join(parts)}]"


def near_misses_from_cell(cell: Any) -> list[Any]:
    """Read the records in the cell. In an older table the column can be the user's own, which holds none."""
    try:
        records = orjson.loads(cell)
    except orjson.JSONDecodeError:
        return []
    return records if isinstance(records, list) else []
