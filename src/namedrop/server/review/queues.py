"""The order in which spans or posts come up, and which of them have been judged."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedrop.reports.intervals import ACCEPTED, DUE, REJECTED, SKIPPED, VERDICTS, draws
from namedrop.server.review.sheet import Sheet, SheetSpan
from namedrop.server.review.shelf import Label, Shelf, span_key

Order = Literal["uncertain", "sample", "missed", "file"]


class Position(NamedTuple):
    """A post, and the span in it to ask about."""

    post: int
    span_key: int | None = None


class Queue(NamedTuple):
    """Spans, or whole posts, in the order in which they come up."""

    shelf: Shelf
    holds_posts: bool
    items: NDArray[np.intp]
    states: NDArray[np.int8]
    """For each item, its place in `VERDICTS`."""

    def first_due(self) -> int | None:
        is_due = self.states == DUE
        return int(is_due.argmax()) if is_due.any() else None

    def skipped(self) -> list[int]:
        """List the places of the skipped items. Of those with the same text, only the first is listed."""
        places = np.flatnonzero(self.states == SKIPPED)
        keys = (self.shelf.text_keys if self.holds_posts else self.shelf.keys)[self.items[places]]
        return sorted(places[np.unique(keys, return_index=True)[1]].tolist())

    def position(self, place: int) -> Position:
        item = int(self.items[place])
        return Position(item) if self.holds_posts else Position(int(self.shelf.posts[item]), int(self.shelf.keys[item]))


class Queues:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._span_states = np.zeros(len(shelf.keys), np.int8)
        self._post_states = np.zeros(len(shelf.text_keys), np.int8)
        self._items = lru_cache(maxsize=4)(self._ordered)

    def get(self, order: Order, scope: str) -> Queue:
        """Return posts for the file's order, and the spans in the scope for the others."""
        items, holds_posts = self._items(order, scope), order == "file"
        return Queue(self._shelf, holds_posts, items, (self._post_states if holds_posts else self._span_states)[items])

    def mark(self, sheets: Iterable[Sheet]) -> None:
        """Bring the verdicts of every post with these sheets' texts up to date."""
        shelf, by_text = self._shelf, {hash(sheet.text): sheet for sheet in sheets}
        judged = {
            span_key(sheet.text, place): span for sheet in by_text.values() for place, span in sheet.spans.items()
        }
        is_touched = np.isin(shelf.text_keys, np.fromiter(by_text, np.int64))
        self._post_states[is_touched] = [_post_state(by_text[key]) for key in shelf.text_keys[is_touched].tolist()]
        spans = np.flatnonzero(is_touched[shelf.posts])
        found = zip(shelf.keys[spans].tolist(), shelf.label_numbers[spans].tolist(), strict=True)
        self._span_states[spans] = [_span_state(judged.get(key), shelf.labels[label]) for key, label in found]

    def _ordered(self, order: Order, scope: str) -> NDArray[np.intp]:
        shelf = self._shelf
        if order == "file":
            return np.flatnonzero(shelf.is_live)
        is_wanted = np.array([scope in scopes_of(label) for label in shelf.labels], np.bool_)
        is_offered = is_wanted[shelf.label_numbers] & shelf.is_live[shelf.posts]
        spans = np.flatnonzero(shelf.is_missed == (order == "missed"))
        ranks = shelf.scores[spans] if order == "uncertain" else draws(len(spans), near_misses=order == "missed")
        spans = spans[np.argsort(ranks, kind="stable")]
        return np.compress(is_offered[spans], spans)


def scopes_of(label: Label) -> tuple[str, ...]:
    """List the scopes that a span with this label is in."""
    return "all", f"type:{label.type}", *(("catalog", f"entry:{label.entry.id}") if label.entry else ())


def _post_state(sheet: Sheet) -> int:
    return ACCEPTED if sheet.complete else SKIPPED if sheet.passed else DUE


def _span_state(judged: SheetSpan | None, found: Label) -> int:
    if judged is None:
        return DUE
    # A mention under the wrong entry inflates that entry's count, so the estimate must not call it right.
    return REJECTED if found.entry and judged.overrules(found.entry.id) else VERDICTS.index(judged.verdict)
