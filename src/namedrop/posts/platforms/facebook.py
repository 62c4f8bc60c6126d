"""Facebook and Instagram: the posts, comments and messages in an account's own download. They have no ids."""

import re
from collections.abc import Callable
from typing import Any

from namedrop.posts.paths import value_at, values_at
from namedrop.posts.post import Post
from namedrop.tables.dates import time_or_none

_ITEM_KEYS = frozenset("timestamp data title attachments tags".split())
_INSTAGRAM_KEYS = frozenset("media title creation_timestamp".split())
_DATA_KEYS = frozenset("post comment update_timestamp backdated_timestamp".split())
_TEXT_PATHS = ("data.post", "data.comment.comment", "attachments.data.media.description")
_TITLE = re.compile(r"(.{1,80}?) (?:updated|shared|added|posted|wrote|commented|replied|is|was) ")
"""A post names its author only in a sentence such as "Ana updated her status."."""


def reader_for(record: dict[str, Any]) -> Callable[[dict[str, Any]], Post | None] | None:
    """Return the reader for records like this one, if it is Facebook's or Instagram's."""
    if "sender_name" in record and "timestamp_ms" in record:
        return _from_message
    if record.keys() <= _INSTAGRAM_KEYS and value_at(record, "media.creation_timestamp") is not None:
        return _from_instagram
    if type(record.get("timestamp")) is int and record.keys() <= _ITEM_KEYS and record.keys() & {"data", "attachments"}:
        data = record.get("data", [])
        if isinstance(data, list) and all(isinstance(part, dict) and part.keys() <= _DATA_KEYS for part in data):
            return _from_item
    return None


def _from_item(item: dict[str, Any]) -> Post | None:
    text = next((text for path in _TEXT_PATHS for text in values_at(item, path) if text), None)
    if text is None:  # a shared link, a new profile picture and the like
        return None
    titled = _TITLE.match(item.get("title", ""))
    author = next(iter(values_at(item, "data.comment.author")), titled and titled[1])
    return Post(_decoded(text), None, time_or_none(item["timestamp"]), None, author and _decoded(author), False)


def _from_instagram(item: dict[str, Any]) -> Post | None:
    """Read an Instagram post. With several pictures it has its own caption and time, and with one, the picture's."""
    text = item.get("title") or value_at(item, "media.title")
    time = item.get("creation_timestamp") or value_at(item, "media.creation_timestamp")
    return Post(_decoded(text), None, time_or_none(time), None, None, False) if text else None


def _from_message(message: dict[str, Any]) -> Post:
    time, author = time_or_none(message["timestamp_ms"]), _decoded(message["sender_name"])
    return Post(_decoded(message.get("content", "")), None, time, None, author, False)


def _decoded(text: str) -> str:
    """Undo Facebook's escaping of each byte of UTF-8 as a character. Text that was already repaired stays."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text
