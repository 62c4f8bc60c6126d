"""Jetstream's messages, in versions 1 and 2. Times are microseconds since 1970, as in its cursors."""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import orjson

from namedrop.posts.platforms.bluesky import reader_for
from namedrop.posts.post import MAX_POST_LENGTH, Post
from namedrop.tables.json_values import parse_leniently
from namedrop.tables.record import Unreadable

POSTS = "app.bsky.feed.post"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Event(NamedTuple):
    time: int
    post: Post | None = None
    deleted: str | None = None
    """The URI of a deleted post, or of a deleted account with a closing slash."""


class Gap(NamedTuple):
    """Time that the service could not replay."""

    start: int
    end: int


class Malformed(NamedTuple):
    reason: str
    raw: str


def parse_event(message: bytes) -> Event | Malformed | None:
    """None for a notice about the connection itself, which has no place in time."""
    try:
        event = _decoded(message)
        envelope = event.get("payload") or event
        if event.get("$type") == "error" or envelope.get("$type", "").endswith("#info"):
            return None
        read = reader_for(event.keys())
        post = read(event) if read else None
        if post and not (isinstance(post.text, str) and len(post.text) <= MAX_POST_LENGTH):
            raise ValueError(f"its text is not text of up to {MAX_POST_LENGTH:,} characters")
        return Event(_time(envelope), post, _deleted(envelope))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        reason = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        return Malformed(reason, message.decode(errors="replace"))


def _decoded(message: bytes) -> Any:
    try:
        return orjson.loads(message)
    except orjson.JSONDecodeError:  # half an emoji is mended, as in a file
        if isinstance(value := parse_leniently(message.decode()), Unreadable):
            raise value from None
        return value


def as_datetime(time: int) -> datetime:
    return _EPOCH + time * _MICROSECOND


def _time(envelope: dict[str, Any]) -> int:
    if "time_us" in envelope:
        moment = as_datetime(envelope["time_us"])
    else:  # a cursor counts in the time of witnessing, which `time` need not be
        moment = datetime.fromisoformat(envelope.get("witnessedAt") or envelope["time"])
    return (moment - _EPOCH) // _MICROSECOND


def _deleted(envelope: dict[str, Any]) -> str | None:
    commit = envelope.get("commit") or envelope
    if commit.get("operation") == "delete" and commit.get("collection") == POSTS:
        return f"at://{envelope['did']}/{POSTS}/{commit['rkey']}"
    # Other inactive accounts, such as deactivated ones, can come back.
    return f"at://{envelope['did']}/" if (envelope.get("account") or {}).get("status") == "deleted" else None
