"""The records of X, Bluesky, Mastodon, Reddit, YouTube and Facebook. `exports` describes the simpler formats."""

from collections.abc import Callable
from typing import Any

from namedrop.posts.platforms import bluesky, facebook, mastodon, reddit, x, youtube
from namedrop.posts.platforms.private import is_private
from namedrop.posts.post import Post
from namedrop.tables.record import Unreadable

Reader = Callable[[dict[str, Any]], Post | None]

_LABEL_TYPES = (str, type(None))


def platform_reader(record: dict[str, Any]) -> Reader | None:
    """Return the reader for the platform that has records like this one, if there is one."""
    keys = record.keys()
    by_keys = bluesky.reader_for(keys) or mastodon.reader_for(keys) or reddit.reader_for(keys) or x.reader_for(keys)
    return by_keys or bluesky.item_reader_for(record) or youtube.reader_for(record) or facebook.reader_for(record)


def post_from_record(record: Any, *, include_private: bool = False) -> Post | None:
    """Return the post in one platform record, or None for anything else, such as a like or a private message.

    Raises ValueError for a record that is malformed.
    """
    reader = platform_reader(record) if isinstance(record, dict) else None
    return None if reader is None or (not include_private and is_private(record)) else read_with(reader, record)


def read_with(reader: Callable[..., Post | None], record: dict[str, Any]) -> Post | None:
    """Run a platform's reader, and raise `Unreadable` for a malformed record. The readers trust a record's shape."""
    try:
        post = reader(record)
    except KeyError as error:
        raise Unreadable(f"it lacks the field {error}") from error
    except (TypeError, AttributeError, IndexError) as error:
        raise Unreadable("one of its fields has a type that its platform does not use") from error
    if post is not None and (type(post.lang) not in _LABEL_TYPES or type(post.author) not in _LABEL_TYPES):
        raise Unreadable("its language or author is not text")
    if post is not None and type(post.text) is not str:
        raise Unreadable("its text is not text")
    return post
