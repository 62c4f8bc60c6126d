"""The order in which spans or posts come up, and which of them have been judged."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedrop.reports.intervals import ACCEPTED, REJECTED, SKIPPED, UNJUDGED, VERDICTS, draws
from namedrop.server.review.annotation import Annotation, ReviewSpan
from namedrop.server.review.store import Label, ResultStore, span_key

Order = Literal["uncertain", "sample", "missed", "file"]

_CACHED_ORDERS = 4


class Position(NamedTuple):
    """A post, and the span in it to ask about."""

    post: int
    span_key: int | None = None


class Queue(NamedTuple):
    """Spans, or whole posts, in the order in which they come up."""

    store: ResultStore
    holds_posts: bool
    items: NDArray[np.intp]
    states: NDArray[np.int8]
    """For each item, its index in `VERDICTS`."""

    def first_due(self) -> int | None:
        """Return the index of the first item that is still to be judged, if any."""
        is_due = self.states == UNJUDGED
        return int(is_due.argmax()) if is_due.any() else None

    def skipped(self) -> list[int]:
        """List the indices of the skipped items. Of those with the same text, only the first is listed."""
        indices = np.flatnonzero(self.states == SKIPPED)
        keys = (self.store.text_keys if self.holds_posts else self.store.keys)[self.items[indices]]
        return sorted(indices[np.unique(keys, return_index=True)[1]].tolist())

    def position(self, index: int) -> Position:
        """Return the post and span of the item at this index."""
        item = int(self.items[index])
        return Position(item) if self.holds_posts else Position(int(self.store.posts[item]), int(self.store.keys[item]))


class Queues:
    """The state of every span and post, and a queue of them for each order and scope."""

    def __init__(self, store: ResultStore) -> None:
        self._store = store
        self._span_states = np.zeros(len(store.keys), np.int8)
        self._post_states = np.zeros(len(store.text_keys), np.int8)
        self._items = lru_cache(maxsize=_CACHED_ORDERS)(self._ordered)

    def get(self, order: Order, scope: str) -> Queue:
        """Return posts for the file's order, and the spans in the scope for the others."""
        items, holds_posts = self._items(order, scope), order == "file"
        return Queue(self._store, holds_posts, items, (self._post_states if holds_posts else self._span_states)[items])

    def mark(self, annotations: Iterable[Annotation]) -> None:
        """Update the states of every post that has the text of one of these annotations."""
        store, by_text = self._store, {hash(annotation.text): annotation for annotation in annotations}
        judged = {
            span_key(annotation.text, place): span
            for annotation in by_text.values()
            for place, span in annotation.spans.items()
        }
        is_touched = np.isin(store.text_keys, np.fromiter(by_text, np.int64))
        self._post_states[is_touched] = [_post_state(by_text[key]) for key in store.text_keys[is_touched].tolist()]
        spans = np.flatnonzero(is_touched[store.posts])
        found = zip(store.keys[spans].tolist(), store.label_numbers[spans].tolist(), strict=True)
        self._span_states[spans] = [_span_state(judged.get(key), store.labels[label]) for key, label in found]

    def _ordered(self, order: Order, scope: str) -> NDArray[np.intp]:
        store = self._store
        if order == "file":
            return np.flatnonzero(store.is_live)
        is_wanted = np.array([scope in scopes_of(label) for label in store.labels], np.bool_)
        is_offered = is_wanted[store.label_numbers] & store.is_live[store.posts]
        spans = np.flatnonzero(store.is_missed == (order == "missed"))
        ranks = store.scores[spans] if order == "uncertain" else draws(len(spans), near_misses=order == "missed")
        spans = spans[np.argsort(ranks, kind="stable")]
        return np.compress(is_offered[spans], spans)


def scopes_of(label: Label) -> tuple[str, ...]:
    """List the scopes that a span with this label is in."""
    return "all", f"type:{label.type}", *(("catalog", f"entry:{label.entry.id}") if label.entry else ())


def _post_state(annotation: Annotation) -> int:
    return ACCEPTED if annotation.complete else SKIPPED if annotation.passed else UNJUDGED


def _span_state(judged: ReviewSpan | None, found: Label) -> int:
    if judged is None:
        return UNJUDGED
    # A mention under the wrong entry inflates that entry's count, so the estimate must not call it right.
    return REJECTED if found.entry and judged.overrules(found.entry.id) else VERDICTS.index(judged.verdict)
