"""A run from start to end."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from namedrop.batch.backlog import Backlog
from namedrop.batch.console import ProgressBar, columns_read, counted, say, summary
from namedrop.batch.intake import Intake
from namedrop.batch.job import BatchOutput, Job, Totals, checksum
from namedrop.batch.request import Request
from namedrop.batch.spread import spread
from namedrop.errors import NamedropError, remedy
from namedrop.posts.post import Post
from namedrop.recognizer import Recognizer
from namedrop.results.formats import Format, format_of
from namedrop.results.json_lines import json_lines
from namedrop.results.pseudonyms import Pseudonyms, read_key
from namedrop.results.terminal import highlighted, printable_json

if TYPE_CHECKING:
    from namedrop.batch.unfinished import Unfinished


def execute(request: Request, load: Callable[[], Recognizer]) -> int:
    """Run the request, and return the number of unreadable records.

    `load` is called only once the quick checks have passed.
    """
    started = time.monotonic()
    with closing(Intake(request)) as intake:
        to_terminal = request.output is None and sys.stdout.isatty()
        output_format = _format(request, to_terminal)
        recognizer, key_file = load(), request.key_file
        pseudonyms = Pseudonyms(read_key(key_file), recognizer.catalog, request.kept_columns) if key_file else None
        job = Job(
            recognizer, output_format.render, request.tag, resumable=request.file is not None, pseudonyms=pseudonyms
        )
        run = _Run(request, intake, job, show_progress=not (request.quiet or request.texts or to_terminal))
        try:
            if request.file:
                run.into_file(request.file, output_format)
            else:
                run.into_stream(to_terminal)
            intake.remove_stale_unreadable_file()
            if not (request.quiet or request.texts):
                say(summary(run.tally, intake.counts, tag=request.tag, seconds=time.monotonic() - started))
                if intake.counts.columns:
                    say(columns_read(intake.counts))
        except NamedropError:
            intake.discard_unreadable_if_no_posts()
            raise
        finally:
            intake.unreadable.report()
        return intake.unreadable.count


def _format(request: Request, to_terminal: bool) -> Format:
    if request.output is None:
        color = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return Format(partial(highlighted, color=color) if to_terminal and request.highlight else json_lines)
    output_format = format_of(request.output)
    if request.file is None and (output_format.assemble or request.resume):
        raise NamedropError(
            f"{request.output} is a pipe or a device, which takes no table and no --resume: name a file"
        )
    return output_format


class _Run:
    def __init__(self, request: Request, intake: Intake, job: Job, *, show_progress: bool) -> None:
        self._request, self._intake, self._job = request, intake, job
        self._show_progress = show_progress
        self.tally = Totals()

    def _work(self, write: Callable[[BatchOutput], object]) -> Exception | None:
        """Process the posts that `tally` does not count yet. Return the error that cut the input short, if any."""
        intake, jobs = self._intake, self._request.jobs
        backlog = Backlog(intake.posts, jobs, live=intake.is_live)
        with (
            closing(ProgressBar(self.tally.posts, wanted=self._show_progress)) as bar,
            closing(spread(self._job, backlog, jobs)) as batches,
        ):
            for batch in batches:
                write(batch)
                self.tally = self.tally.plus(batch.tally)
                bar.advance(batch.tally.posts, intake.expected_posts(backlog.ended))
        return backlog.error

    def into_stream(self, to_terminal: bool) -> None:
        """Write the results to stdout, a device or a named pipe as they come."""
        with ExitStack() as stack:
            path = self._request.output
            stream = stack.enter_context(path.open("ab")) if path else sys.stdout.buffer
            is_json = self._job.render is json_lines

            def write(batch: BatchOutput) -> None:
                if to_terminal:
                    _show(printable_json(batch.output.decode()) if is_json else batch.output.decode())
                    return
                unwritten = memoryview(batch.output)
                while unwritten:  # under `python -u`, stdout may take only a part
                    unwritten = unwritten[stream.write(unwritten) :]
                stream.flush()

            if error := self._work(write):
                raise error
            self._end_if_empty(write)

    def _end_if_empty(self, write: Callable[[BatchOutput], object]) -> None:
        """Write an empty batch if there were no posts, since an empty file is not a valid gzip archive."""
        if not self.tally.posts:
            write(BatchOutput(self._job.render([]), Totals()))

    def into_file(self, path: Path, output_format: Format) -> None:
        """Write the results to a file, with checkpoints from which a stopped run can resume."""
        from namedrop.batch.unfinished import settings_of, unfinished

        request = self._request
        try:
            with unfinished(path, settings_of(self._job, request.model), resume=request.resume) as output:
                if output.tally.posts:
                    self._resume_after(output.tally, path)
                self._write_remaining(output, output_format)
                self._finish(output, output_format, path)
        except KeyboardInterrupt:
            if self.tally.posts and not request.quiet:
                say(f"Stopped after {counted(self.tally.posts, 'post')}. Add --resume to continue.")
            raise
        except OSError as error:
            then = ", and then add --resume" if self.tally.posts else ""
            raise NamedropError(f"cannot write {path} ({error.strerror or error}): {remedy(error)}{then}") from error

    def _resume_after(self, finished: Totals, path: Path) -> None:
        _skip_finished(self._intake.posts, finished, path)
        if not self._request.quiet:
            say(f"Resuming after {counted(finished.posts, 'post')}.")
        self.tally = finished

    def _write_remaining(self, output: "Unfinished", output_format: Format) -> None:
        """Process the remaining posts. If the input breaks off, publish the results so far as an incomplete file."""
        try:
            error = self._work(output.write)
        except KeyboardInterrupt:
            if self._intake.is_live:  # a stream may never end, and may not come again
                self._keep_incomplete(output, output_format)
            raise
        if error:
            self._keep_incomplete(output, output_format)
            raise error

    def _finish(self, output: "Unfinished", output_format: Format, path: Path) -> None:
        if output.holds_progress and not self.tally.posts:
            raise NamedropError(
                f"there are no posts to write in place of the stopped run of {path}: "
                "check the input and the filters, or write to another file"
            )
        if output_format.assemble is None:
            self._end_if_empty(output.write)
        if note := output.finish(output_format.assemble, self._request.incomplete_file):
            say(note)

    def _keep_incomplete(self, output: "Unfinished", output_format: Format) -> None:
        if output.tally.posts and (path := self._request.incomplete_file):
            output.publish(path, output_format.assemble, keep=True)
            say(f"The results of the first {counted(output.tally.posts, 'post')} are in {path}.")


def _skip_finished(posts: Iterator[Post], finished: Totals, path: Path) -> None:
    """Read past the posts that a stopped run finished, and check that they are the same posts.

    Reading them again also restores what `--dedupe` had seen, and the unreadable records.
    """
    if checksum(islice(posts, finished.posts)) != finished.checksum:
        raise NamedropError(
            f"{path} was begun with other posts: give the same input and options, or leave out --resume to start again"
        )


def _show(text: str) -> None:
    import click  # it knows how to colour a Windows console

    encoding = sys.stdout.encoding or "utf-8"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding), nl=False)
