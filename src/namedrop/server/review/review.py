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
from namedrop.reports.intervals import DUE, VERDICTS, recall
from namedrop.results.guard import refuse_overwrite
from namedrop.results.read import read_results
from namedrop.server.review.estimate import estimate
from namedrop.server.review.journal import Journal, open_journal
from namedrop.server.review.picker import Picker
from namedrop.server.review.queues import Order, Position, Queues, scopes_of
from namedrop.server.review.sheet import Place, Sheet, SheetSpan, added_span
from namedrop.server.review.shelf import Shelf, ShelvedPost, span_key
from namedrop.server.review.step import Step
from namedrop.tables.record import BadRecord
from namedrop.text.span import NAME_TYPES, PATTERN_TYPES

Revisited = Literal["judged", "skipped"]

_MOST_ENTRIES_OFFERED = 1_000

_log = logging.getLogger("namedrop")


class Review:
    """The labels are its only state, so it resumes from them. Threads may share it."""

    def __init__(self, name: str, shelf: Shelf, journal: Journal) -> None:
        self._name, self._shelf, self._journal = name, shelf, journal
        self._lock = threading.RLock()
        self._queues = Queues(shelf)
        self._queues.mark(journal.sheets.values())
        self.picker = Picker(shelf.entries.values())
        # Offering open types over `find` results would let a post pass for complete with its people unmarked.
        kinds = sorted({label.type for label in shelf.labels if label.entry})
        types = sorted({label.type for label in shelf.labels if not label.entry})
        self._kinds = kinds if shelf.labels else list(KINDS)
        self._types = list(dict.fromkeys((*NAME_TYPES, *PATTERN_TYPES, *types))) if types or not kinds else []

    def options(self) -> dict[str, Any]:
        shelf = self._shelf
        is_live = shelf.is_live[shelf.posts]
        counts = np.bincount(shelf.label_numbers[is_live & ~shelf.is_missed], minlength=len(shelf.labels))
        misses = np.bincount(shelf.label_numbers[is_live & shelf.is_missed], minlength=len(shelf.labels))
        totals: Counter[str] = Counter()
        with_misses: set[str] = set()
        names = {"all": "Every span", "catalog": "Catalog mentions"}
        for label, count, missed in zip(shelf.labels, counts.tolist(), misses.tolist(), strict=True):
            with_misses.update(scopes_of(label) if missed else ())
            totals.update(dict.fromkeys(scopes_of(label), count))
            names[f"type:{label.type}"] = label.type
            if entry := label.entry:
                names[f"entry:{entry.id}"] = f"{entry.name} ({entry.year})" if entry.year else entry.name
        ranked = [scope for scope, count in totals.most_common() if count or scope in with_misses]
        entries = [scope for scope in ranked if scope.startswith("entry:")][:_MOST_ENTRIES_OFFERED]
        offered = [*(scope for scope in ranked if not scope.startswith("entry:")), *entries] or ["all"]
        return {
            "results": self._name,
            "labels": str(self._journal.path),
            "scopes": [{"scope": scope, "name": names[scope], "spans": totals[scope]} for scope in offered],
            "kinds": self._kinds,
            "types": list(dict.fromkeys((*self._kinds, *self._types))),
        }

    def view(self, order: Order, scope: str, position: Position | None = None) -> dict[str, Any]:
        """Give the progress, and the first post that is still to be judged, unless another is asked for."""
        with self._lock:
            queue = self._queues.get(order, scope)
            view: dict[str, Any] = {
                "total": len(queue.states),
                "done": int(np.count_nonzero(queue.states != DUE)),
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
        is_listed = np.array([label.entry is not None for label in self._shelf.labels], np.bool_)
        interval = recall(found.states[is_listed[self._shelf.label_numbers[found.items]]], missed.states)
        return {"recall": interval and interval._asdict()}

    def revisit(self, order: Order, scope: str, among: Revisited, number: int) -> dict[str, Any]:
        """Show one of the steps, counting from the latest, or one of the things skipped. Past the last is the first."""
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
            post = self._shelf.post(number, near_misses=near_misses) if number < len(self._shelf.is_live) else None
            if post is None or key != _key(number, post.text):
                raise LabelError("the results have changed since this post was shown: reload the page")
            before = self._sheet(post)
            shown = before.beside(post.spans)
            if action == "complete":
                sheet = before.completed(post.spans)
            elif action == "pass":
                sheet = replace(before, passed=True)
            elif action == "add" and place:
                added = added_span(post.text, place, entry, is_mention=place[2] in self._kinds)
                sheet = before.judged(_same_span(added, [*shown, *post.spans]), "accept", post.spans)
            elif span := next((span for span in shown if span.place == place), None):
                sheet = before.judged(span, action, post.spans)
            else:
                raise LabelError('the post has no such span: send one that it lists, or use "add"')
            if sheet != before:
                self._journal.save(sheet)
                self._queues.mark([sheet])

    def undo(self, order: Order, scope: str) -> dict[str, Any]:
        """Take back the last step. Say what it was, and show its post if these results have it."""
        with self._lock:
            if not self._journal.steps:
                return self.view(order, scope)
            step = self._journal.undo()
            self._queues.mark([step.before])
            return self.view(order, scope, self._position_of(step)) | {"undone": step.summary()}

    def _sheet(self, post: ShelvedPost) -> Sheet:
        return self._journal.sheets.get(post.text) or Sheet(post.id, post.text)

    def _steps_in_results(self) -> list[Step]:
        """Leave out the steps that the labels hold about other results."""
        shelf, steps = self._shelf, self._journal.steps
        are_here = np.isin([hash(step.after.text) for step in steps], shelf.text_keys[shelf.is_live])
        return [step for step, is_here in zip(steps, are_here.tolist(), strict=True) if is_here]

    def _position_of(self, step: Step) -> Position | None:
        text, (_, span) = step.after.text, step.change()
        posts = self._shelf.posts_with(text)
        return Position(int(posts[0]), span_key(text, span.place) if span else None) if len(posts) else None

    def _shown(self, position: Position, *, near_misses: bool) -> dict[str, Any]:
        post = self._shelf.post(position.post, near_misses=near_misses)
        spans = self._sheet(post).beside(post.spans)
        due = [at for at, span in enumerate(spans) if span_key(post.text, span.place) == position.span_key]
        due += [at for at, span in enumerate(spans) if span.verdict is None]
        return post._asdict() | {
            "key": _key(position.post, post.text),
            "spans": [span._asdict() for span in spans],
            "focus": due[0] if due else None,
            "copies": len(self._shelf.posts_with(post.text)),
        }


def _same_span(added: SheetSpan, known: list[SheetSpan]) -> SheetSpan:
    """Find a span that the post has already, so that adding it again only accepts it."""
    for span in known:
        if span.place == added.place and (
            not added.entry or (span.entry and not added.overrules(span.entry.get("id")))
        ):
            return span
    return added


def _key(number: int, text: str) -> str:
    """A page that was left open while the service moved to other results must not judge the wrong post."""
    return f"{number}-{zlib.crc32(text.encode()):08x}"


@contextmanager
def open_review(results: Path, labels: Path) -> Iterator[Review]:
    refuse_overwrite(labels, [results])
    unreadable: Counter[str] = Counter()

    def on_bad(record: BadRecord) -> None:
        unreadable[next(iter(unreadable), str(record))] += 1

    with open_journal(labels) as journal, tempfile.TemporaryFile() as file:
        read = read_results(results, on_bad=on_bad)
        shelf = Shelf(tqdm(read, "Reading results", leave=False, unit="post", disable=None, delay=1), file)
        for first, count in unreadable.items():
            _log.warning("Unreadable records left out of the review: %s. The first is %s", f"{count:,}", first)
        if not shelf.is_live.any():
            raise NamedropError(
                f"{results} has no posts to review: make results with `namedrop tag` or `namedrop find`"
            )
        yield Review(results.name, shelf, journal)
