"""The post inside a result: how it is written, and how it is read from a record or a table."""

import re
from collections.abc import Callable, Collection, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from namedrop.posts.post import Post, new_post
from namedrop.tables.columns import MISSING, cell_text, id_text
from namedrop.tables.dates import time_or_none
from namedrop.tables.read import Table
from namedrop.tables.record import Record, Unreadable

ReadTime = Callable[[Any], datetime | None]

MENTION_COLUMNS = frozenset("mention start end type score match alternatives entry_id entry_name".split())

_RECORD_KEYS = {"id", "text", "created_at", "lang", "author", "repost", "entities", "near_misses", "candidates", "meta"}
_NOTICE_KEYS = ({"event", "id", "time"}, {"event", "from", "to"})
_OTHER_COLUMNS = re.compile(
    r"id|created_at|lang|author|repost|text|near_misses|outcome|reasons_for|reasons_against|text_\d+|entry_.*",
    re.DOTALL,
)
_GUARDED = re.compile(r"'+(?:[\t\r]|[\s\0]*[-=+@－＝＋＠])")
"""Text that was given an apostrophe, so that a spreadsheet would not run it."""


def is_result(record: dict[str, Any]) -> bool:
    """Tell whether a JSON record is one of namedrop's own results."""
    return (
        isinstance(record.get("entities"), list)
        and isinstance(record.get("meta", {}), dict)
        and "text" in record
        and record.keys() <= _RECORD_KEYS
    )


def is_notice(record: dict[str, Any]) -> bool:
    """Tell whether a record is a line in which `watch` reports a deletion or a gap."""
    return set(record) in _NOTICE_KEYS


def post_record(post: Post) -> dict[str, Any]:
    """Return the fields that open a result's record. The user's own columns come last, so they are not among them."""
    text, post_id, created_at, lang, author, repost, _ = post
    record: dict[str, Any] = {"id": post_id, "text": text}
    if created_at is not None:
        in_utc = created_at.astimezone(UTC).replace(tzinfo=None) if created_at.tzinfo else created_at
        record["created_at"] = in_utc.isoformat(timespec="seconds") + "Z"
    if lang is not None:
        record["lang"] = lang
    if author is not None:
        record["author"] = author
    if repost is not None:
        record["repost"] = repost
    return record


def post_from_result(record: dict[str, Any], read_time: ReadTime = time_or_none) -> Post:
    """Read the post of a result's record."""
    get = record.get
    text, repost, meta = get("text"), get("repost"), get("meta")
    if type(text) is not str:
        raise Unreadable('it has no "text"')
    if not ((repost is None or type(repost) is bool) and (meta is None or type(meta) is dict)):
        raise Unreadable("its repost or meta has a type that namedrop's results do not use")
    post_id, author = id_text(get("id")), cell_text(get("author"))
    # Earlier versions wrote R's NA as an id and an author.
    known_id, known_author = None if post_id in MISSING else post_id, None if author in MISSING else author
    return new_post((text, known_id, read_time(get("created_at")), get("lang"), known_author, repost, meta))


def is_mention_table(columns: Collection[str]) -> bool:
    """Tell whether these are the columns of namedrop's own table, which has a row for each mention."""
    return MENTION_COLUMNS.issubset(columns) and "text" in columns


def with_headers_as_written(table: Table) -> Table:
    """Restore the lower-case headers of a table of mentions, which a spreadsheet's user may have changed."""
    name, columns, records = table
    if columns is None or not is_mention_table([column.lower() for column in columns]):
        return table
    renamed: dict[str, str] = {}
    taken = set(columns)
    for column in columns:
        if (own := column.lower()) not in taken and (own in MENTION_COLUMNS or _OTHER_COLUMNS.fullmatch(own)):
            renamed[column] = own
            taken.add(own)
    if not renamed:
        return table
    rows = (
        (line, {renamed.get(key, key): cell for key, cell in row.items()} if isinstance(row, dict) else row, raw)
        for line, row, raw in records
    )
    return Table(name, [renamed.get(column, column) for column in columns], rows)


def one_row_a_post(records: Iterator[Record]) -> Iterator[Record]:
    """Reduce a table of mentions to the first row of each post, without the mention's columns."""
    last_id = last_text = None
    last_start = -1
    for line, row, raw in records:
        if isinstance(row, dict):
            start = int(written) if (written := cell_text(row.get("start"))).isdecimal() else -1
            is_further = start > last_start >= 0 or row.get("outcome") not in (None, "", "accepted")
            is_same = row.get("id") == last_id and row.get("text") in (last_text, "", None)
            last_start = start
            if is_same and is_further:
                continue
            last_id, last_text = row.get("id"), row.get("text")
            row = post_cells(row, guarded=raw is not None)
        yield line, row, raw


def unguarded(cell: str) -> str:
    """Remove the apostrophe that was added to keep a spreadsheet from running a cell as a formula."""
    return cell[1:] if cell[:1] == "'" and _GUARDED.match(cell) else cell


def post_cells(row: dict[str, Any], *, guarded: bool) -> dict[str, Any]:
    """Return the post's own cells in a row of mentions. `guarded` is true for CSV, and false for a workbook."""
    cells = {column: unguarded(row[column]) if guarded else row[column] for column in _post_columns(tuple(row))}
    part = 2
    while not guarded and f"text_{part}" in cells:  # text too long for one cell of a workbook
        cells["text"] = cell_text(cells["text"]) + cell_text(cells.pop(f"text_{part}"))
        part += 1
    return cells


@lru_cache(maxsize=8)
def _post_columns(columns: tuple[str, ...]) -> list[str]:
    others = {*MENTION_COLUMNS, "near_misses", "outcome", "reasons_for", "reasons_against"}
    return [column for column in columns if column not in others and not column.startswith("entry_")]
