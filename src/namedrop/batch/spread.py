"""Run a job's batches in this process or in workers, whichever is quicker."""

import sys
from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING

from namedrop.batch.backlog import Backlog
from namedrop.batch.job import BatchOutput, Job

if TYPE_CHECKING:
    from namedrop.batch.workers import Workers

CAN_FORK = sys.platform == "linux"

# How many characters of posts pay for the start of one worker. A spawned one loads NumPy and the model again.
_WORTH_A_FORK = 20_000
_WORTH_A_SPAWN = 100_000


def spread(job: Job, backlog: Backlog, jobs: int, *, fork: bool = CAN_FORK) -> Generator[BatchOutput, None, None]:
    """Run the job on each batch, and yield the outputs in input order."""
    while backlog.fill():
        if jobs > 1 and not backlog.is_reading and (count := _useful_workers(backlog, jobs, fork)) > 1:
            from namedrop.batch.workers import Workers

            with closing(Workers()) as workers:
                workers.start(job, count, fork=fork)
                yield from _in_workers(workers, backlog)
        elif batch := backlog.take():
            yield job(batch)


def _useful_workers(backlog: Backlog, jobs: int, fork: bool) -> int:
    if not backlog.ended:  # it filled up, so there is more to come
        return jobs
    return min(jobs, len(backlog), backlog.characters // (_WORTH_A_FORK if fork else _WORTH_A_SPAWN))


def _in_workers(workers: "Workers", backlog: Backlog) -> Generator[BatchOutput, None, None]:
    while backlog.fill():
        if batch := backlog.take(len(workers)):
            workers.submit(batch)
        yield from workers.collect()
    yield from workers.collect(everything=True)
