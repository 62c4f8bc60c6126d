"""Jetstream's messages, in versions 1 and 2. Times are microseconds since 1970, as in its cursors."""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import orjson

from namedrop.posts.platforms.bluesky import POSTS, reader_for, time_if_resynced
from namedrop.posts.post import MAX_POST_LENGTH, Post
from namedrop.tables.json_values import parse_leniently
from namedrop.tables.record import Unreadable

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_SEQ_LIMIT = 10**15  # a host takes a larger cursor for a time


class Cursor(NamedTuple):
    """A position in the stream."""

    time: int
    seq: int | None = None
    host: str | None = None
    """The host that gave `seq`. The number means nothing on another host."""

    def is_after(self, other: "Cursor | None") -> bool:
        """Tell whether this position is later: by time, and within one instant by sequence number."""
        return other is None or (self.time, self.seq or 0) > (other.time, other.seq or 0)


class Event(NamedTuple):
    """One message of the stream: a post, a deletion, or only a position."""

    position: Cursor
    post: Post | None = None
    deleted: str | None = None
    """The URI of a deleted post, or of a deleted account with a closing slash."""
    written: int | None = None
    """For an old post that a host has sent again, the time at which it was written."""

    @property
    def time(self) -> int:
        """When the host saw it."""
        return self.position.time


class Gap(NamedTuple):
    """Time that the service could not replay."""

    start: int
    end: int


class Malformed(NamedTuple):
    """A message that could not be parsed, with the reason."""

    host: str
    reason: str
    raw: str


def parse_event(message: bytes, host: str) -> Event | Malformed | None:
    """Parse one message. A notice about the connection itself has no position, and gives None."""
    try:
        event = _decoded(message)
        envelope = event.get("payload") or event
        if event.get("$type") == "error" or envelope.get("$type", "").endswith("#info"):
            return None
        read = reader_for(event.keys())
        post = read(event) if read else None
        if post and not (isinstance(post.text, str) and len(post.text) <= MAX_POST_LENGTH):
            raise ValueError(f"its text is not text of up to {MAX_POST_LENGTH:,} characters")
        old = time_if_resynced(envelope) if post else None
        written = _microseconds(old) if old else None
        return Event(Cursor(_time(envelope), _seq(envelope), host), post, _deleted(envelope), written)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        reason = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        return Malformed(host, reason, message.decode(errors="replace"))


def _decoded(message: bytes) -> Any:
    try:
        return orjson.loads(message)
    except orjson.JSONDecodeError:  # half an emoji is repaired, as in a file
        if isinstance(value := parse_leniently(message.decode()), Unreadable):
            raise value from None
        return value


def as_datetime(time: int) -> datetime:
    """Convert microseconds since 1970 to a time in UTC."""
    return _EPOCH + time * _MICROSECOND


def _time(envelope: dict[str, Any]) -> int:
    if "time_us" in envelope:
        moment = as_datetime(envelope["time_us"])
    else:  # a cursor counts in the time of witnessing, which `time` need not be
        moment = datetime.fromisoformat(envelope.get("witnessedAt") or envelope["time"])
    return _microseconds(moment)


def _microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def _seq(envelope: dict[str, Any]) -> int | None:
    """Return the sequence number. Newer hosts give it in version 1's messages too, as `cursor`."""
    seq = envelope.get("seq", envelope.get("cursor"))
    return seq if type(seq) is int and 0 < seq < _SEQ_LIMIT else None


def _deleted(envelope: dict[str, Any]) -> str | None:
    """Return the URI of the post or account that the event deletes, if any."""
    commit = envelope.get("commit") or envelope
    if commit.get("operation") == "delete" and commit.get("collection") == POSTS:
        return f"at://{envelope['did']}/{POSTS}/{commit['rkey']}"
    # Other inactive accounts, such as deactivated ones, can come back.
    return f"at://{envelope['did']}/" if (envelope.get("account") or {}).get("status") == "deleted" else None
