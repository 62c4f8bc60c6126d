"""The user's own columns, by which posts are compared and weighted."""

import logging
import math
import re
from array import array
from collections.abc import Sequence
from typing import Any

from namedrop.errors import NamedropError
from namedrop.posts.post import Post
from namedrop.tables.columns import cell_text

_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_POST_FIELDS = ("author", "lang")
_MOST_NAMED = 30

_log = logging.getLogger("namedrop")


class UserColumns:
    """Collects each post's weight and its segment, which is one combination of values of the `by` columns."""

    def __init__(self, by: Sequence[str] = (), weight: str | None = None) -> None:
        self.by, self.weight = tuple(by), weight
        self.segments: dict[tuple[str, ...], int] = {}
        self.segment_of, self.weights = array("q"), array("d")
        self.names = (*self.by, *([weight] if weight else []))
        self._unseen = set(self.names)
        self._others = dict.fromkeys(_POST_FIELDS)
        self._without_weight = 0

    def add(self, post: Post) -> None:
        """Record the next post's segment and weight."""
        if self._unseen and len(self._others) < _MOST_NAMED:
            self._others.update(dict.fromkeys(post.meta or ()))
        values = tuple([cell_text(self._value(post, name)) for name in self.by])
        self.segment_of.append(self.segments.setdefault(values, len(self.segments)))
        if self.weight:
            weight = _as_weight(self._value(post, self.weight))
            self._without_weight += weight is None
            self.weights.append(weight or 0)

    def check(self) -> None:
        """Raise an error for a column that no post has, and warn about posts that have no weight."""
        if self._unseen and self.segment_of:
            others = ", ".join(repr(name) for name in list(self._others)[:_MOST_NAMED] if name not in self._unseen)
            raise NamedropError(f"no post has a value in the column {min(self._unseen)!r}: name one of {others}")
        if self._without_weight and self._without_weight == len(self.weights):
            raise NamedropError(f"the column {self.weight!r} holds no numbers: weight by one such as likes")
        if self._without_weight:
            _log.warning(
                "Posts with no number of 0 or more in %r weigh 0: %s", self.weight, f"{self._without_weight:,}"
            )

    def _value(self, post: Post, name: str) -> Any:
        meta = post.meta or {}
        value = meta.get(name)
        if value is None:
            value = getattr(post, name) if name in _POST_FIELDS else meta.get(name.removeprefix("meta_"))
        if value is not None:
            self._unseen.discard(name)
        return value


def _as_weight(value: Any) -> float | None:
    if isinstance(value, str) and _THOUSANDS.fullmatch(value):
        value = value.replace(",", "")
    try:
        weight = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return weight if 0 <= weight < math.inf else None
