"""One post."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

MAX_POST_LENGTH = 1_000_000
"""In characters."""


class Post(NamedTuple):
    """A post's text, and whatever else is known about it."""

    text: str
    id: str | None = None
    """Where there is none, a result carries the post's position, counted from 1."""
    created_at: datetime | None = None
    """A time with no zone is taken as UTC."""
    lang: str | None = None
    author: str | None = None
    repost: bool | None = None
    meta: Mapping[str, Any] | None = None
    """The user's other columns."""


new_post: Callable[[tuple[Any, ...]], Post] = partial(tuple.__new__, Post)
"""Make a post from all its fields in order. For the readers' inner loops, where it takes half the time of `Post`."""
