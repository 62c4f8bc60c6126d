"""Bluesky: Jetstream's events, old and new, and the posts, feeds and threads that its API returns."""

from collections.abc import Callable, KeysView
from datetime import datetime, timedelta
from typing import Any

from namedrop.posts.post import Post
from namedrop.tables.dates import time_or_none

POSTS = "app.bsky.feed.post"

_CLOCK_ERROR = timedelta(hours=15)
"""A client that writes its local time as UTC is out by less than this."""


def reader_for(keys: KeysView[str]) -> Callable[[dict[str, Any]], Post | None] | None:
    """Return the reader for records with these keys, if they are Bluesky's events or posts."""
    if ("did" in keys and "kind" in keys) or ("$type" in keys and "payload" in keys):
        return _from_event
    if "record" in keys and "uri" in keys and "cid" in keys:
        return _from_view
    return None


def item_reader_for(record: dict[str, Any]) -> Callable[[dict[str, Any]], Post | None] | None:
    """Return the reader for records like this one, if it is an item of a feed or a thread."""
    if "uri" in record and ("notFound" in record or "blocked" in record) and "text" not in record:
        return lambda hidden: None
    view = record.get("post")
    return _from_item if isinstance(view, dict) and reader_for(view.keys()) is _from_view else None


def time_if_resynced(envelope: dict[str, Any]) -> datetime | None:
    """Return when an event's post was written, if it is an old one that the host has sent again.

    When version 2 resyncs an account, the account's old posts come as new ones, and only their own dates tell.
    """
    if "seq" not in envelope:
        return None
    claimed = time_or_none((envelope.get("commit") or envelope)["record"].get("createdAt"))
    seen = time_or_none(envelope.get("time_us") or envelope.get("witnessedAt") or envelope.get("time"))
    return claimed if claimed and seen and seen - claimed > _CLOCK_ERROR else None


def _from_item(item: dict[str, Any]) -> Post:
    post, reason = _from_view(item["post"]), item.get("reason") or {}
    if "by" not in reason:  # a pinned post has a reason too
        return post
    time = time_or_none(reason.get("indexedAt")) or post.created_at
    return post._replace(
        id=str(reason.get("uri") or post.id), created_at=time, author=reason["by"].get("handle"), repost=True
    )


def _from_event(event: dict[str, Any]) -> Post | None:
    envelope = event.get("payload") or event
    commit = envelope.get("commit") or envelope
    if commit.get("collection") != POSTS or commit.get("operation") == "delete":
        return None
    # A record's own time is whatever its client claims, so the host's is preferred.
    time = time_if_resynced(envelope) or envelope.get("time_us") or envelope.get("time")
    return _post(commit["record"], f"at://{envelope['did']}/{POSTS}/{commit['rkey']}", time, envelope["did"])


def _from_view(view: dict[str, Any]) -> Post:
    return _post(view["record"], str(view["uri"]), view.get("indexedAt"), view.get("author", {}).get("handle"))


def _post(record: dict[str, Any], address: str, time: Any, author: str | None) -> Post:
    languages = record.get("langs")
    lang = languages[0] if languages and isinstance(languages, list) else None
    meta = {"langs": languages} if lang and len(record["langs"]) > 1 else None
    return Post(record["text"], address, time_or_none(time or record.get("createdAt")), lang, author, False, meta)
