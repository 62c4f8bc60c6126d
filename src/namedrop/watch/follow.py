"""From a stream's events to mentions, deletions and gaps, each written once."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from namedrop.posts.filters import ReadCounts, in_languages
from namedrop.recognizer import Recognizer
from namedrop.results.result import Result
from namedrop.watch.events import Event, Gap, Malformed, as_datetime
from namedrop.watch.jetstream import Batch
from namedrop.watch.ledger import Ledger
from namedrop.watch.live_catalog import LiveCatalog
from namedrop.watch.outputs import Notice, Output

_log = logging.getLogger(__name__)


class Watch:
    """Finds catalog mentions in a stream's events, and uses the ledger to write each record once."""

    def __init__(self, recognizer: Recognizer, catalog: LiveCatalog, ledger: Ledger, langs: Sequence[str]) -> None:
        self._recognizer, self._catalog, self._ledger, self._langs = recognizer, catalog, ledger, langs
        self.counts: Counter[str] = Counter()
        """Posts `read` (replays too), and the `post`, `delete` and `gap` records written."""

    def run(self, batches: Iterable[Batch], write: Output, set_aside: Callable[[Malformed], None]) -> None:
        """Write the records of each batch, and then commit the ledger. Malformed messages go to `set_aside`."""
        for batch in batches:
            if records := list(self._records(batch, set_aside)):
                write(records)
            self._ledger.commit()  # only now, so that a crash repeats work and loses none
            self.counts.update("post" if isinstance(record, Result) else record["event"] for record in records)

    def _records(self, batch: Batch, set_aside: Callable[[Malformed], None]) -> Iterator[Result | Notice]:
        ledger, mentions = self._ledger, self._mentions(batch)
        for event in batch:
            if isinstance(event, Malformed):
                set_aside(event)
            elif isinstance(event, Gap):
                start, end = map(_in_utc, event)
                _log.warning("Gap: the service could not replay from %s to %s, so posts may be missing", start, end)
                yield {"event": "gap", "from": start, "to": end}
            else:
                ledger.advance(event.position)
                post = event.post
                if post and post.id in mentions and not self._is_earlier(event) and ledger.note_post(str(post.id)):
                    yield mentions[post.id]
                for uri in ledger.note_deletion(event.deleted) if event.deleted else ():
                    yield {"event": "delete", "id": uri, "time": _in_utc(event.time)}

    def _is_earlier(self, event: Event) -> bool:
        """Tell whether a post is from before the watch began, as one in a replay or a resync can be."""
        began = self._ledger.began
        return began is not None and (event.time if event.written is None else event.written) < began

    def _mentions(self, batch: Batch) -> dict[str | None, Result]:
        """Return the results of the batch's posts that have a mention, by post id."""
        posts = [event.post for event in batch if isinstance(event, Event) and event.post]
        self.counts["read"] += len(posts)
        if self._langs:
            posts = list(in_languages((post for post in posts if post.lang is not None), self._langs, ReadCounts()))
        self._recognizer.catalog = self._catalog.current()
        found = [result for result in self._recognizer.find_many(posts) if result.entities]
        return {result.post.id: result for result in reversed(found)}  # of a post and its edit, the first


def _in_utc(time: int) -> str:
    return as_datetime(time).isoformat(timespec="seconds").replace("+00:00", "Z")
