"""Processes that each take one batch at a time.

Each has a pipe of its own. The standard pools share one, and hang if a worker is killed while it writes to it.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

from namedrop.batch.cores import without_overheads
from namedrop.batch.job import BatchOutput, Job
from namedrop.errors import NamedropError
from namedrop.posts.post import Post

_MAX_ON_WINDOWS = 60  # it cannot wait on more pipes at once
_MAX_PENDING_PER_WORKER = 3  # batches that are submitted and not yet collected
_EXIT_WAIT_SECONDS = 5


class Workers:
    """A pool of processes. Batches go in by `submit` and come out of `collect` in the same order.

    Forked workers share the model and the catalog with this process. Spawned ones get one copy each, at the start.
    """

    def __init__(self) -> None:
        self._processes: dict[Any, BaseProcess] = {}
        self._idle: list[Any] = []
        self._busy: dict[Any, int] = {}
        self._finished: dict[int, BatchOutput | Exception] = {}
        self._submitted = self._collected = 0

    def __len__(self) -> int:
        return len(self._processes)

    def start(self, job: Job, count: int, *, fork: bool) -> None:
        """Start `count` workers for the job, by forking or by spawning."""
        context: Any = multiprocessing.get_context("fork" if fork else "spawn")
        gc.freeze()  # a collection in a forked worker would touch, and so copy, every page
        try:
            with _blocking_interrupts():
                for _ in range(min(count, _MAX_ON_WINDOWS) if sys.platform == "win32" else count):
                    ours, theirs = context.Pipe()
                    with theirs:
                        process = context.Process(target=_work, args=(theirs, job if fork else None), daemon=True)
                        process.start()
                    self._processes[ours] = process
                    self._idle.append(ours)
        finally:
            gc.unfreeze()
        if not fork:
            pickled = pickle.dumps(job, pickle.HIGHEST_PROTOCOL)
            for pipe in self._idle:
                with self._reporting_death(pipe):
                    pipe.send_bytes(pickled)

    def submit(self, posts: Sequence[Post]) -> None:
        """Send a batch to a worker, waiting until one is free."""
        columns = pickle.dumps(list(zip(*posts, strict=True)), pickle.HIGHEST_PROTOCOL)  # far quicker than Posts
        if not self._idle:
            self._receive(None)
        pipe = self._idle.pop()
        with self._reporting_death(pipe):
            pipe.send_bytes(columns)
        self._busy[pipe] = self._submitted
        self._submitted += 1

    def collect(self, *, everything: bool = False) -> Iterator[BatchOutput]:
        """Yield the outputs that are ready, in order.

        It waits for a slow batch only with `everything`, or when too many batches are queued behind it.
        """
        self._receive(0)
        while True:
            if self._collected in self._finished:
                output = self._finished.pop(self._collected)
                self._collected += 1
                if isinstance(output, Exception):
                    raise output
                yield output
            elif self._submitted - self._collected > (0 if everything else _MAX_PENDING_PER_WORKER * len(self)):
                self._receive(None)
            else:
                return

    def _receive(self, timeout: float | None) -> None:
        pipe: Any
        for pipe in wait(list(self._processes), timeout):  # an idle worker's pipe is ready only if it has died
            with self._reporting_death(pipe):
                answer = pipe.recv()
            self._finished[self._busy.pop(pipe)] = answer
            self._idle.append(pipe)

    @contextmanager
    def _reporting_death(self, pipe: Any) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError) as error:
            process = self._processes[pipe]
            process.join(_EXIT_WAIT_SECONDS)
            raise NamedropError(
                f"a worker process died (status {process.exitcode}), perhaps for lack of memory: use fewer --jobs"
            ) from error

    def close(self) -> None:
        """Kill the workers, and wait for them to end."""
        for process in self._processes.values():
            process.kill()
        for pipe, process in self._processes.items():
            process.join()
            pipe.close()


@contextmanager
def _blocking_interrupts() -> Iterator[None]:
    """Block Ctrl-C. A new worker inherits the block, so the signal cannot reach it before it ignores the signal."""
    if sys.platform == "win32":
        yield
        return
    old_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, old_mask)


def _work(pipe: Any, job: Job | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C does
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with without_overheads(), suppress(EOFError, OSError):
        job = job or pipe.recv()
        while True:
            pipe.send(_attempt(job, list(map(Post._make, zip(*pipe.recv(), strict=True)))))


def _attempt(job: Job, posts: list[Post]) -> BatchOutput | Exception:
    try:
        return job(posts)
    except (NamedropError, MemoryError) as error:
        return error
    except Exception:
        return RuntimeError(f"in a worker process:\n{traceback.format_exc()}")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
