"""Process the posts of concurrent requests in shared batches.

Nothing waits for a batch to fill: a free worker takes whatever came in while all were busy. A large request goes to the
back of the queue after each slice, so that small ones get their turn.
"""

import asyncio
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

from namedrop.catalog.catalog import Catalog
from namedrop.posts.post import Post
from namedrop.recognizer import Recognizer
from namedrop.results.json_lines import to_json
from namedrop.server.limits import too_busy
from namedrop.server.metrics import Metrics

_SLICE_POSTS = {"tag": 512, "find": 2048}


class BatchKey(NamedTuple):
    """The settings of a request. Requests can share a batch if these are equal."""

    task: str
    catalog: Catalog
    """It never changes, so all of a request's slices see the same names."""
    threshold: float | None
    explain: bool


@dataclass(eq=False)
class _Job:
    settings: BatchKey
    posts: Sequence[Post]
    answer: "asyncio.Future[list[bytes]]"
    taken: int = 0
    records: dict[int, bytes] = field(default_factory=dict)


class _Slice(NamedTuple):
    job: _Job
    numbers: range
    """The positions of some of the job's posts."""


class Batcher:
    """A queue of requests, served by one thread for each recognizer.

    Call its methods only from the event loop. The threads run in parallel because the encoder releases the GIL.
    """

    def __init__(self, recognizers: Sequence[Recognizer], max_queued: int, metrics: Metrics) -> None:
        self._idle = list(recognizers)
        self._threads = ThreadPoolExecutor(len(recognizers), "namedrop")
        self._waiting: deque[_Job] = deque()
        self._queued, self._max_queued, self._metrics = 0, max_queued, metrics
        metrics.queued_posts.set_function(lambda: self._queued)

    async def read(self, posts: Sequence[Post], settings: BatchKey) -> list[bytes]:
        """Queue the posts, and return each one's record as JSON. Raises a 429 error if the queue is full."""
        if not posts:
            return []
        if self._queued + len(posts) > self._max_queued:
            raise too_busy(f"the queue of {self._max_queued:,} posts is full")
        job = _Job(settings, posts, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        self._queued += len(posts)
        try:
            self._dispatch()
            return await job.answer
        finally:
            self._queued -= len(posts)

    def close(self) -> None:
        """Wait for the running batches, and stop the threads."""
        self._threads.shutdown(cancel_futures=True)

    def _dispatch(self) -> None:
        """Give a batch to each idle recognizer."""
        while self._idle and (batch := self._take()):
            recognizer = self._idle.pop()
            work = asyncio.get_running_loop().run_in_executor(self._threads, _read_batch, recognizer, batch)
            work.add_done_callback(partial(self._finish, recognizer, batch))

    def _take(self) -> list[_Slice]:
        """Take the next batch from the waiting jobs that have the same settings as the first."""
        self._waiting = deque(job for job in self._waiting if not job.answer.done())
        if not self._waiting:
            return []
        settings = self._waiting[0].settings
        room = _SLICE_POSTS[settings.task]
        batch: list[_Slice] = []
        for job in [job for job in self._waiting if job.settings == settings]:
            # A small request is not batched with a large one's slice, which would make it slow.
            if batch and len(job.posts) - job.taken > room:
                continue
            numbers = range(job.taken, min(job.taken + room, len(job.posts)))
            batch.append(_Slice(job, numbers))
            job.taken, room = numbers.stop, room - len(numbers)
            self._waiting.remove(job)
            if job.taken < len(job.posts):
                self._waiting.append(job)
        return batch

    def _finish(
        self, recognizer: Recognizer, batch: list[_Slice], work: "asyncio.Future[list[list[bytes] | Exception]]"
    ) -> None:
        """Hand a finished batch's records to its jobs, and start the next batch."""
        self._idle.append(recognizer)
        if work.cancelled():
            return
        size = sum(len(numbers) for _, numbers in batch)
        self._metrics.batch_posts.observe(size)
        self._metrics.posts.labels(batch[0].job.settings.task).inc(size)
        for (job, numbers), records in zip(batch, work.result(), strict=True):
            if job.answer.done():
                continue
            if isinstance(records, Exception):
                job.answer.set_exception(records)
                continue
            job.records.update(zip(numbers, records, strict=True))
            if len(job.records) == len(job.posts):
                job.answer.set_result([job.records[number] for number in range(len(job.posts))])
        self._dispatch()


def _read_batch(recognizer: Recognizer, batch: Sequence[_Slice]) -> list[list[bytes] | Exception]:
    """Return each slice's records, or its error. One request's error does not fail the others."""
    task, recognizer.catalog, recognizer.threshold, recognizer.explain = batch[0].job.settings
    read = recognizer.tag_many if task == "tag" else recognizer.find_many
    try:
        results = read([job.posts[number] for job, numbers in batch for number in numbers])
        return [[to_json(result.to_dict()) for result in islice(results, len(numbers))] for _, numbers in batch]
    except Exception as error:
        return [error] if len(batch) == 1 else [_read_batch(recognizer, [each])[0] for each in batch]
