"""Results in a form that can be read in any order: the posts in a temporary file, and a few numbers for each span."""

from array import array
from collections.abc import Iterable
from typing import IO, Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from namedrop.catalog.entry import Entry
from namedrop.results.read import Deletion
from namedrop.results.result import Result
from namedrop.server.review.annotation import Place, ReviewSpan


class StoredPost(NamedTuple):
    """A post of the results, with its spans."""

    id: str
    text: str
    created_at: str | None
    author: str | None
    spans: list[ReviewSpan]
    """With its near misses, if they were asked for."""


class Label(NamedTuple):
    """What a span was tagged as: its type, and its entry if it is a catalog mention."""

    type: str
    entry: Entry | None


def span_key(text: str, place: Place) -> int:
    """Return a key that is equal for this span in every post with this text.

    Python's hashes last only as long as the process, and so does the store.
    """
    return hash((text, *place))


class ResultStore:
    """The results under review. Posts are numbered from 0, in the order of the file."""

    def __init__(self, results: Iterable[Result | Deletion], file: IO[bytes]) -> None:
        self._file = file
        self.labels: list[Label] = []
        self.entries: dict[tuple[str, str], Entry] = {}
        """By type and id: those that are mentioned, and their alternatives."""
        label_numbers: dict[tuple[str, str | None], int] = {}
        ends, ids, texts, keys = array("q", [0]), array("q"), array("q"), array("q")
        posts, labels, scores, missed = array("i"), array("i"), array("f"), array("b")
        deleted = []
        for result in results:
            if isinstance(result, Deletion):
                deleted.append(hash(result.id))
                continue
            post, text = result.post, result.post.text
            spans = []
            missed.extend([False] * len(result.entities) + [True] * len(result.near_misses))
            for start, end, _, kind, score, match, entry, alternatives in (*result.entities, *result.near_misses):
                label = label_numbers.setdefault((kind, entry.id if entry else None), len(self.labels))
                if label == len(self.labels):
                    self.labels.append(Label(kind, entry))
                    if entry:
                        self.entries[kind, entry.id] = entry
                for alternative in alternatives:
                    self.entries.setdefault((kind, alternative.id), alternative)
                posts.append(len(texts))
                keys.append(span_key(text, (start, end, kind)))
                labels.append(label)
                scores.append(score)
                spans.append((start, end, score, match, label))
            stored = orjson.dumps((post.id, text, post.created_at, post.author, spans, len(result.entities)))
            ends.append(ends[-1] + file.write(stored))
            ids.append(hash(post.id))
            texts.append(hash(text))
        file.flush()
        self._ends = ends
        # One value for each post. A post is live unless the results also hold its deletion.
        self.text_keys = np.asarray(texts)
        self.is_live = ~np.isin(np.asarray(ids), np.array(deleted, np.int64))
        # One value for each span.
        self.posts, self.keys, self.label_numbers, self.scores = map(np.asarray, (posts, keys, labels, scores))
        self.is_missed = np.asarray(missed, np.bool_)

    def posts_with(self, text: str) -> NDArray[np.intp]:
        """List the posts that have this text, and that were not deleted."""
        return np.flatnonzero((self.text_keys == hash(text)) & self.is_live)

    def post(self, number: int, *, near_misses: bool = False) -> StoredPost:
        """Read one post back from the temporary file."""
        self._file.seek(self._ends[number])
        stored = self._file.read(self._ends[number + 1] - self._ends[number])
        post_id, text, created_at, author, found, entity_count = orjson.loads(stored)
        spans = []
        for start, end, score, match, label in found if near_misses else found[:entity_count]:
            kind, entry = self.labels[label]
            span = ReviewSpan(start, end, kind, score)
            spans.append(span._replace(match=match or "full", entry=entry_record(entry)) if entry else span)
        return StoredPost(post_id or str(number + 1), text, created_at, author, spans)


def entry_record(entry: Entry) -> dict[str, Any]:
    """Describe an entry as the labels hold it."""
    return {"id": entry.id, "name": entry.name} | ({"year": entry.year} if entry.year else {})
