"""Which span to judge next, and what the judgements add up to."""

import logging
import tempfile
import threading
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from namedrop.answers.results import read_results
from namedrop.catalog.kinds import KINDS
from namedrop.errors import NamedropError
from namedrop.labels.repairs import LabelError
from namedrop.output.guard import refuse_overwrite
from namedrop.server.review.estimate import estimate
from namedrop.server.review.journal import Journal, open_journal
from namedrop.server.review.sheet import Place, Sheet, added_span
from namedrop.server.review.shelf import Label, Shelf, span_key
from namedrop.tables.record import BadRecord
from namedrop.text.span import NAME_TYPES, PATTERN_TYPES

Order = Literal["uncertain", "sample", "file"]

_VERDICTS = (None, "accept", "reject", "skip")
_MOST_ENTRIES_OFFERED = 1_000

_log = logging.getLogger("namedrop")


class Review:
    """The labels are its only state, so it resumes from them. Threads may share it."""

    def __init__(self, name: str, shelf: Shelf, journal: Journal) -> None:
        self._name, self._shelf, self._journal = name, shelf, journal
        self._lock = threading.Lock()
        self._verdicts = np.zeros(len(shelf.keys), np.int8)
        self._is_done = np.zeros(len(shelf.text_keys), np.bool_)
        self._queue = lru_cache(maxsize=4)(self._ordered)
        self._mark(journal.sheets.values())
        # Offering open types over `find` results would let a post pass for complete with its people unmarked.
        kinds = sorted({label.type for label in shelf.labels if label.entry})
        types = sorted({label.type for label in shelf.labels if not label.entry})
        self._kinds = kinds if shelf.labels else list(KINDS)
        self._types = list(dict.fromkeys((*NAME_TYPES, *PATTERN_TYPES, *types))) if types or not kinds else []

    def options(self) -> dict[str, Any]:
        shelf = self._shelf
        counts = np.bincount(shelf.label_numbers[shelf.is_live[shelf.posts]], minlength=len(shelf.labels))
        totals: Counter[str] = Counter()
        names = {"all": "Every span", "catalog": "Catalog mentions"}
        for label, count in zip(shelf.labels, counts.tolist(), strict=True):
            totals.update(dict.fromkeys(_scopes(label), count))
            names[f"type:{label.type}"] = label.type
            if entry := label.entry:
                names[f"entry:{entry.id}"] = f"{entry.name} ({entry.year})" if entry.year else entry.name
        ranked = [scope for scope, count in totals.most_common() if count]
        entries = [scope for scope in ranked if scope.startswith("entry:")][:_MOST_ENTRIES_OFFERED]
        offered = [*(scope for scope in ranked if not scope.startswith("entry:")), *entries] or ["all"]
        return {
            "results": self._name,
            "labels": str(self._journal.path),
            "scopes": [{"scope": scope, "name": names[scope], "spans": totals[scope]} for scope in offered],
            "types": list(dict.fromkeys((*self._kinds, *self._types))),
        }

    def view(self, order: Order, scope: str, post: int | None = None) -> dict[str, Any]:
        """The progress, and the first post that is still to be judged, unless another is asked for."""
        with self._lock:
            shelf, queue = self._shelf, self._queue(order, scope)
            states = self._is_done[queue] if order == "file" else self._verdicts[queue]
            done = int(np.count_nonzero(states))
            first = len(queue) if done == len(queue) else int((states == 0).argmax())
            focus = None
            if first < len(queue):
                due = int(queue[first] if order == "file" else shelf.posts[queue[first]])
                post = due if post is None else post
                focus = int(shelf.keys[queue[first]]) if order != "file" else None
            view: dict[str, Any] = {"total": len(queue), "done": done, "can_undo": self._journal.can_undo}
            if order == "sample":
                # Spans judged further on were not met by chance, so they do not count yet.
                _, accepted, rejected, skipped = np.bincount(states[:first], minlength=len(_VERDICTS)).tolist()
                view["estimate"] = estimate(accepted, rejected, skipped, len(queue))._asdict()
            return view | {"post": None if post is None else self._shown(post, focus)}

    def judge(self, key: str, action: str, place: Place | None) -> None:
        """Raises LabelError for a step that does not fit the post."""
        with self._lock:
            number = int(key.partition("-")[0])
            if number >= len(self._is_done) or key != _key(number, (post := self._shelf.post(number)).text):
                raise LabelError("the results have changed since this post was shown: reload the page")
            before = self._sheet(post.id, post.text)
            if action == "complete":
                sheet = before.completed(post.spans)
            elif action == "pass":
                sheet = replace(before, passed=True)
            else:
                known = {span.place: span for span in before.beside(post.spans)}
                if action == "add" and place:
                    span = added_span(post.text, place, is_mention=place[2] in self._kinds)
                    span, action = known.get(span.place, span), "accept"
                elif place in known:
                    span = known[place]
                else:
                    raise LabelError('the post has no such span: send one that it lists, or use "add"')
                sheet = before.judged(span, action, post.spans)
            if sheet != before:
                self._journal.save(sheet)
                self._mark([sheet])

    def undo(self) -> int | None:
        """Returns the post that the step was about, if these results have it."""
        with self._lock:
            if not self._journal.can_undo:
                return None
            sheet = self._journal.undo()
            self._mark([sheet])
            posts = np.flatnonzero((self._shelf.text_keys == hash(sheet.text)) & self._shelf.is_live)
            return int(posts[0]) if len(posts) else None

    def _sheet(self, post_id: str, text: str) -> Sheet:
        return self._journal.sheets.get(text) or Sheet(post_id, text)

    def _shown(self, number: int, focus: int | None) -> dict[str, Any]:
        post = self._shelf.post(number)
        sheet = self._sheet(post.id, post.text)
        spans = sheet.beside(post.spans)
        due = [at for at, span in enumerate(spans) if span_key(post.text, span.place) == focus]
        due += [at for at, span in enumerate(spans) if span.verdict is None]
        return post._asdict() | {
            "key": _key(number, post.text),
            "spans": [span._asdict() for span in spans],
            "focus": due[0] if due else None,
            "copies": int(np.count_nonzero((self._shelf.text_keys == hash(post.text)) & self._shelf.is_live)),
        }

    def _mark(self, sheets: Iterable[Sheet]) -> None:
        """Bring the verdicts of every post with these sheets' texts up to date."""
        shelf, by_text = self._shelf, {hash(sheet.text): sheet for sheet in sheets}
        verdicts = {
            span_key(sheet.text, place): _VERDICTS.index(span.verdict)
            for sheet in by_text.values()
            for place, span in sheet.spans.items()
        }
        is_touched = np.isin(shelf.text_keys, np.fromiter(by_text, np.int64))
        touched = map(by_text.__getitem__, shelf.text_keys[is_touched].tolist())
        self._is_done[is_touched] = [sheet.complete or sheet.passed for sheet in touched]
        spans = np.flatnonzero(is_touched[shelf.posts])
        self._verdicts[spans] = [verdicts.get(key, 0) for key in shelf.keys[spans].tolist()]

    def _ordered(self, order: Order, scope: str) -> NDArray[np.intp]:
        """Posts for the file's order, and spans for the others."""
        shelf = self._shelf
        if order == "file":
            return np.flatnonzero(shelf.is_live)
        is_wanted = np.array([scope in _scopes(label) for label in shelf.labels], np.bool_)
        spans = np.flatnonzero(is_wanted[shelf.label_numbers] & shelf.is_live[shelf.posts])
        # RandomState's numbers are the same in every NumPy, and a span keeps its own when the file grows.
        ranks = shelf.scores if order == "uncertain" else np.random.RandomState(0).random_sample(len(shelf.keys))
        return spans[np.argsort(ranks[spans], kind="stable")]


def _scopes(label: Label) -> tuple[str, ...]:
    return "all", f"type:{label.type}", *(("catalog", f"entry:{label.entry.id}") if label.entry else ())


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
