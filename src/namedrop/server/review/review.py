"""Which span to judge next, and what the judgements add up to."""

import logging
import tempfile
import threading
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from tqdm import tqdm

from namedrop.catalog.kinds import KINDS
from namedrop.errors import NamedropError
from namedrop.labels.repairs import LabelError
from namedrop.reports.intervals import UNJUDGED, VERDICTS, recall
from namedrop.results.guard import refuse_overwrite
from namedrop.results.read import read_results
from namedrop.server.review.annotation import Annotation, Place, ReviewSpan, added_span
from namedrop.server.review.estimate import estimate
from namedrop.server.review.journal import Journal, open_journal
from namedrop.server.review.picker import Picker
from namedrop.server.review.queues import Order, Position, Queues, scopes_of
from namedrop.server.review.step import Step
from namedrop.server.review.store import ResultStore, StoredPost, span_key
from namedrop.tables.record import BadRecord
from namedrop.text.span import NAME_TYPES, PATTERN_TYPES

Revisited = Literal["judged", "skipped"]

_MAX_ENTRIES_OFFERED = 1_000

_log = logging.getLogger("namedrop")


class Review:
    """A review of one results file. The labels are its only state, so it resumes from them. Threads may share it."""

    def __init__(self, name: str, store: ResultStore, journal: Journal) -> None:
        self._name, self._store, self._journal = name, store, journal
        self._lock = threading.RLock()
        self._queues = Queues(store)
        self._queues.mark(journal.annotations.values())
        self.picker = Picker(store.entries.values())
        # Offering open types over `find` results would let a post count as complete with its people unmarked.
        kinds = sorted({label.type for label in store.labels if label.entry})
        types = sorted({label.type for label in store.labels if not label.entry})
        self._kinds = kinds if store.labels else list(KINDS)
        self._types = list(dict.fromkeys((*NAME_TYPES, *PATTERN_TYPES, *types))) if types or not kinds else []

    def options(self) -> dict[str, Any]:
        """Return the names of the files, and the scopes and types that the page offers."""
        return {
            "results": self._name,
            "labels": str(self._journal.path),
            "scopes": self._scopes(),
            "kinds": self._kinds,
            "types": list(dict.fromkeys((*self._kinds, *self._types))),
        }

    def _scopes(self) -> list[dict[str, Any]]:
        """List the scopes that have spans or near misses, largest first, with those of single entries last."""
        store = self._store
        is_live = store.is_live[store.posts]
        counts = np.bincount(store.label_numbers[is_live & ~store.is_missed], minlength=len(store.labels))
        misses = np.bincount(store.label_numbers[is_live & store.is_missed], minlength=len(store.labels))
        totals: Counter[str] = Counter()
        with_misses: set[str] = set()
        names = {"all": "Every span", "catalog": "Catalog mentions"}
        for label, count, missed in zip(store.labels, counts.tolist(), misses.tolist(), strict=True):
            with_misses.update(scopes_of(label) if missed else ())
            totals.update(dict.fromkeys(scopes_of(label), count))
            names[f"type:{label.type}"] = label.type
            if entry := label.entry:
                names[f"entry:{entry.id}"] = f"{entry.name} ({entry.year})" if entry.year else entry.name
        ranked = [scope for scope, count in totals.most_common() if count or scope in with_misses]
        entries = [scope for scope in ranked if scope.startswith("entry:")][:_MAX_ENTRIES_OFFERED]
        offered = [*(scope for scope in ranked if not scope.startswith("entry:")), *entries] or ["all"]
        return [{"scope": scope, "name": names[scope], "spans": totals[scope]} for scope in offered]

    def view(self, order: Order, scope: str, position: Position | None = None) -> dict[str, Any]:
        """Return the progress, and the post at `position` or else the first that is still to be judged."""
        with self._lock:
            queue = self._queues.get(order, scope)
            view: dict[str, Any] = {
                "total": len(queue.states),
                "done": int(np.count_nonzero(queue.states != UNJUDGED)),
                "skipped": len(queue.skipped()),
                "can_undo": bool(self._journal.steps),
            }
            first = queue.first_due()
            if order in ("sample", "missed"):
                # Spans judged further on were not met by chance, so they do not count yet.
                _, accepted, rejected, skipped = np.bincount(queue.states[:first], minlength=len(VERDICTS)).tolist()
                view["estimate"] = estimate(accepted, rejected, skipped, len(queue.states))._asdict()
                view |= self._recall(scope)
            if position is None and first is not None:
                position = queue.position(first)
            return view | {"post": position and self._shown(position, near_misses=order == "missed")}

    def _recall(self, scope: str) -> dict[str, Any]:
        """Estimate the recall among the scope's catalog candidates, if it has near misses."""
        found, missed = self._queues.get("sample", scope), self._queues.get("missed", scope)
        if not len(missed.items):
            return {}
        is_listed = np.array([label.entry is not None for label in self._store.labels], np.bool_)
        interval = recall(found.states[is_listed[self._store.label_numbers[found.items]]], missed.states)
        return {"recall": interval and interval._asdict()}

    def revisit(self, order: Order, scope: str, among: Revisited, number: int) -> dict[str, Any]:
        """Show an earlier step, counting from the latest, or a skipped item. A `number` past the last wraps around."""
        with self._lock:
            if among == "skipped":
                queue = self._queues.get(order, scope)
                skipped = queue.skipped()
                total = len(skipped)
                position = queue.position(skipped[number % total]) if total else None
            else:
                steps = self._steps_in_results()[::-1]
                total = len(steps)
                position = self._position_of(steps[number % total]) if total else None
            revisit = position and {"among": among, "number": number % total, "total": total}
            return self.view(order, scope, position) | {"revisit": revisit}

    def judge(
        self,
        key: str,
        action: str,
        place: Place | None,
        entry: dict[str, Any] | None = None,
        *,
        near_misses: bool = False,
    ) -> None:
        """Save a step. Raises LabelError if it does not fit.

        `entry` is the one picked for an added span, and `near_misses` says whether the post was shown with them.
        """
        with self._lock:
            number = int(key.partition("-")[0])
            post = self._store.post(number, near_misses=near_misses) if number < len(self._store.is_live) else None
            if post is None or key != _key(number, post.text):
                raise LabelError("the results have changed since this post was shown: reload the page")
            before = self._annotation(post)
            annotation = self._after_action(before, post, action, place, entry)
            if annotation != before:
                self._journal.save(annotation)
                self._queues.mark([annotation])

    def undo(self, order: Order, scope: str) -> dict[str, Any]:
        """Undo the last step. Say what it was, and show its post if these results have it."""
        with self._lock:
            if not self._journal.steps:
                return self.view(order, scope)
            step = self._journal.undo()
            self._queues.mark([step.before])
            return self.view(order, scope, self._position_of(step)) | {"undone": step.summary()}

    def _after_action(
        self, before: Annotation, post: StoredPost, action: str, place: Place | None, entry: dict[str, Any] | None
    ) -> Annotation:
        if action == "complete":
            return before.completed(post.spans)
        if action == "pass":
            return replace(before, passed=True)
        shown = before.merged_with(post.spans)
        if action == "add" and place:
            _, _, kind = place
            added = added_span(post.text, place, entry, is_mention=kind in self._kinds)
            return before.with_verdict(_same_span(added, [*shown, *post.spans]), "accept", post.spans)
        if span := next((span for span in shown if span.place == place), None):
            return before.with_verdict(span, action, post.spans)
        raise LabelError('the post has no such span: send one that it lists, or use "add"')

    def _annotation(self, post: StoredPost) -> Annotation:
        return self._journal.annotations.get(post.text) or Annotation(post.id, post.text)

    def _steps_in_results(self) -> list[Step]:
        """List the steps about these results. The labels may also hold steps about others."""
        store, steps = self._store, self._journal.steps
        are_here = np.isin([hash(step.after.text) for step in steps], store.text_keys[store.is_live])
        return [step for step, is_here in zip(steps, are_here.tolist(), strict=True) if is_here]

    def _position_of(self, step: Step) -> Position | None:
        text, (_, span) = step.after.text, step.change()
        posts = self._store.posts_with(text)
        return Position(int(posts[0]), span_key(text, span.place) if span else None) if len(posts) else None

    def _shown(self, position: Position, *, near_misses: bool) -> dict[str, Any]:
        """Describe a post for the page. The focus is on the position's span, or else the first without a verdict."""
        post = self._store.post(position.post, near_misses=near_misses)
        spans = self._annotation(post).merged_with(post.spans)
        due = [at for at, span in enumerate(spans) if span_key(post.text, span.place) == position.span_key]
        due += [at for at, span in enumerate(spans) if span.verdict is None]
        return post._asdict() | {
            "key": _key(position.post, post.text),
            "spans": [span._asdict() for span in spans],
            "focus": due[0] if due else None,
            "copies": len(self._store.posts_with(post.text)),
        }


def _same_span(added: ReviewSpan, known: list[ReviewSpan]) -> ReviewSpan:
    """Find a span that the post has already, so that adding it again only accepts it."""
    for span in known:
        if span.place != added.place:
            continue
        if not added.entry or (span.entry and not added.overrules(span.entry.get("id"))):
            return span
    return added


def _key(number: int, text: str) -> str:
    """Return the key that the page sends back with a judgement.

    It includes a checksum of the text: a page that was left open while the service moved to other results must not
    judge the wrong post.
    """
    return f"{number}-{zlib.crc32(text.encode()):08x}"


@contextmanager
def open_review(results: Path, labels: Path) -> Iterator[Review]:
    """Read the results, and lock the labels file until the review ends."""
    refuse_overwrite(labels, [results])
    unreadable: Counter[str] = Counter()  # one key at most: the first bad record, with the count of all

    def on_bad(record: BadRecord) -> None:
        unreadable[next(iter(unreadable), str(record))] += 1

    with open_journal(labels) as journal, tempfile.TemporaryFile() as file:
        read = read_results(results, on_bad=on_bad)
        store = ResultStore(tqdm(read, "Reading results", leave=False, unit="post", disable=None, delay=1), file)
        for first, count in unreadable.items():
            _log.warning("Unreadable records left out of the review: %s. The first is %s", f"{count:,}", first)
        if not store.is_live.any():
            raise NamedropError(
                f"{results} has no posts to review: make results with `namedrop tag` or `namedrop find`"
            )
        yield Review(results.name, store, journal)
