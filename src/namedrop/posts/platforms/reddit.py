"""Reddit's comments and submissions."""

from collections.abc import Callable, KeysView
from typing import Any

from namedrop.posts.platforms.markup import unescape
from namedrop.posts.post import Post
from namedrop.tables.columns import id_text
from namedrop.tables.dates import time_or_none

_DELETED = ("[deleted]", "[removed]", "", None)
_COMMENT, _SUBMISSION, _MESSAGE = "t1", "t3", "t4"


def reader_for(keys: KeysView[str]) -> Callable[[dict[str, Any]], Post | None] | None:
    """Return the reader for records with these keys, if they are Reddit's."""
    if "created_utc" in keys and ("body" in keys or "title" in keys):
        if not keys.isdisjoint(("subreddit_id", "link_id", "is_self")):
            return _from_thing
    elif len(keys) == 2 and "kind" in keys and "data" in keys:
        return _from_listed
    return None


def whole_text(title: Any, body: Any) -> str:
    """Join a submission's title and body. The text is empty if both were deleted."""
    return unescape("\n\n".join([part for part in (title, body) if part not in _DELETED]))


def _from_listed(child: dict[str, Any]) -> Post | None:
    return _from_thing(child["data"]) if child["kind"] in (_COMMENT, _SUBMISSION, _MESSAGE) else None


def _from_thing(thing: dict[str, Any]) -> Post | None:
    text = whole_text(thing.get("title"), thing.get("selftext") or thing.get("body"))
    if not text:
        return None
    author = thing.get("author")
    return Post(
        text,
        id_text(thing.get("id")) or None,
        time_or_none(thing["created_utc"]),
        None,
        None if author in _DELETED else author,
        bool(thing.get("crosspost_parent")),
        {key: thing[key] for key in ("subreddit", "score") if key in thing} or None,
    )
