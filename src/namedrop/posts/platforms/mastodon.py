"""Mastodon: the statuses of its API, and the activities in an account's outbox."""

from collections.abc import Callable, KeysView
from typing import Any

from namedrop.posts.platforms.markup import html_text
from namedrop.posts.post import Post
from namedrop.tables.columns import id_text
from namedrop.tables.dates import time_or_none


def reader_for(keys: KeysView[str]) -> Callable[[dict[str, Any]], Post | None] | None:
    """Return the reader for records with these keys, if they are Mastodon's."""
    if "content" in keys and not keys.isdisjoint(("reblog", "spoiler_text", "reblogs_count")):
        return _from_status
    if "type" in keys and "actor" in keys and "object" in keys:
        return _from_activity
    if "content" in keys and "attributedTo" in keys:
        return _from_note
    return None


def _from_status(status: dict[str, Any]) -> Post:
    original = status.get("reblog") or status
    warning = original.get("spoiler_text")
    return Post(
        html_text(original["content"]),
        id_text(status.get("id")) or None,
        time_or_none(status.get("created_at")),
        original.get("language"),
        (status.get("account") or {}).get("acct"),
        original is not status,
        {"content_warning": warning} if warning else None,
    )


def _from_activity(activity: dict[str, Any]) -> Post | None:
    note = activity["object"]
    if activity["type"] not in ("Create", "Announce") or not isinstance(note, dict):  # most boosts are only a link
        return None
    post = _from_note({"published": activity.get("published"), "attributedTo": activity["actor"]} | note)
    return post._replace(repost=activity["type"] == "Announce")


def _from_note(note: dict[str, Any]) -> Post:
    author, warning = note["attributedTo"], note.get("summary")
    return Post(
        html_text(note.get("content") or ""),
        id_text(note.get("id")) or None,
        time_or_none(note.get("published")),
        next(iter(note.get("contentMap") or ()), None),
        author if isinstance(author, str) else None,
        False,
        {"content_warning": warning} if warning else None,
    )
