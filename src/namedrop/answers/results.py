"""Read back what `tag`, `find` and `watch` wrote."""

import logging
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from namedrop.catalog.entry import Entry
from namedrop.errors import NamedropError
from namedrop.posts.columns import Chosen
from namedrop.posts.post import Post
from namedrop.posts.results import is_mention_table, post_cells, unguarded
from namedrop.result import Entity, Result
from namedrop.tables.columns import cell_text, id_text
from namedrop.tables.dates import time_or_none
from namedrop.tables.read import open_table
from namedrop.tables.record import OnBad, Record, Unreadable, set_aside
from namedrop.tables.sources import Source, list_files

_log = logging.getLogger("namedrop")


class Deletion(NamedTuple):
    """`watch` saw the author delete the post with this id."""

    id: str


def read_results(*sources: Source, on_bad: OnBad | None = None) -> Iterator[Result | Deletion]:
    """From JSON or a table of mentions. The user's other columns and rejected candidates are left out."""
    for file in list_files(sources):
        with open_table(file, Chosen().vocabulary()) as table:
            records = table.records
            if table.columns is not None:
                if not is_mention_table(table.columns):
                    raise _not_results(table.name)
                records = _table_records(records)
            yield from _results(table.name, records, on_bad)


def _not_results(name: str) -> NamedropError:
    return NamedropError(f"{name} holds no results: make them with `namedrop tag` or `namedrop find`, and -o")


def _results(name: str, records: Iterable[Record], on_bad: OnBad | None) -> Iterator[Result | Deletion]:
    has_begun = False
    for record in records:
        value = record[1]
        if type(value) is Unreadable:
            set_aside(name, record, value, on_bad)
        elif type(value) is dict and type(value.get("entities")) is list:
            has_begun = True
            try:
                yield _result(value)
            except Unreadable as fault:
                set_aside(name, record, fault, on_bad)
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


def _result(record: dict[str, Any]) -> Result:
    get = record.get
    text = get("text")
    if type(text) is not str:
        raise Unreadable('it has no "text"')
    entities = []
    done = 0
    try:
        for found in record["entities"]:
            start, end, kind, score = found["start"], found["end"], found["type"], float(found.get("score", 1))
            if not (done <= start < end <= len(text) and 0 <= score <= 1 and type(kind) is str):
                raise ValueError
            if (named := found.get("entry")) is None:
                entities.append(Entity(start, end, text[start:end], kind, score))
            else:
                entry = _entry(named["name"], named.get("id"), kind, named.get("year"))
                others = tuple(
                    [_entry(other["name"], other.get("id"), kind, None) for other in found.get("alternatives", ())]
                )
                entities.append(
                    Entity(start, end, text[start:end], kind, score, cell_text(found.get("match")), entry, others)
                )
            done = end
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, NamedropError) as error:
        raise Unreadable("an entity is malformed, out of order or outside the text") from error
    author = cell_text(get("author")) or None
    post = Post(text, id_text(get("id")) or None, time_or_none(get("created_at")), None, author, get("repost") is True)
    return Result(post, tuple(entities))


@lru_cache(maxsize=1 << 17)
def _entry(name: str, entry_id: Any, kind: str, year: Any) -> Entry:
    return Entry(name, id_text(entry_id), kind, year=int(year) if year else None)


def _table_records(rows: Iterable[Record]) -> Iterator[Record]:
    """Adjacent rows of one post become one record."""
    pending: Record | None = None
    for line, row, raw in rows:
        if not isinstance(row, dict):
            yield line, row, raw
            continue
        if row.get("outcome") not in (None, "", "accepted"):
            continue
        cells = post_cells(row, guarded=raw is not None)
        post_id, text = id_text(cells.get("id")), cell_text(cells["text"])
        try:
            mentions = _mentions(row, guarded=raw is not None)
        except (ValueError, TypeError):
            yield line, Unreadable('its "start", "end" or "score" is no number'), raw or str(row)
            continue
        if pending and pending[1]["id"] == post_id and text in ("", pending[1]["text"]):
            pending[1]["entities"] += [mention for mention in mentions if mention not in pending[1]["entities"][-50:]]
            continue
        if pending:
            yield _in_order(pending)
        repost = cell_text(cells.get("repost")).lower() in ("true", "1")
        pending = line, cells | {"id": post_id, "text": text, "repost": repost, "entities": mentions}, raw
    if pending:
        yield _in_order(pending)


def _in_order(record: Record) -> Record:
    record[1]["entities"].sort(key=lambda mention: mention["start"])
    return record


def _mentions(row: dict[str, Any], *, guarded: bool) -> list[dict[str, Any]]:
    def cell(column: str) -> str:
        return unguarded(cell_text(row.get(column))) if guarded else cell_text(row.get(column))

    if not cell("start"):
        return []
    mention: dict[str, Any] = {
        "start": int(id_text(row["start"])),
        "end": int(id_text(row["end"])),
        "type": cell("type"),
    }
    mention |= {"score": float(cell("score").replace(",", ".")), "match": cell("match")}
    if cell("entry_name"):
        mention["entry"] = {"id": cell("entry_id"), "name": cell("entry_name"), "year": id_text(cell("entry_year"))}
        mention["alternatives"] = [
            {"id": other, "name": cell("entry_name")} for other in cell("alternatives").split("|") if other
        ]
    return [mention]
