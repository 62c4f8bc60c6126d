"""`namedrop watch`."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import click

from namedrop.cli import options
from namedrop.cli.tagging import EPILOG, EXIT_UNREADABLE

PUBLIC_JETSTREAMS = tuple(
    f"wss://{name}.{region}.bsky.network/subscribe"
    for name in ("jetstream", "jetstream2", "jetstream1")
    for region in ("us-east", "us-west")
)
"""The current hosts, and then the legacy ones. At `/subscribe` none of them sends a resynced account's old posts."""

_FILE = click.Path(path_type=Path, dir_okay=False, readable=False, allow_dash=True)
_SECONDS = click.FloatRange(0, 1e6, min_open=True)


@click.command("watch", epilog=EPILOG)
@options.catalog_option
@options.type_option
@click.option("-o", "--output", type=_FILE, metavar="FILE", help="A .jsonl file to append to.  [default: stdout]")
@click.option("--lang", "langs", multiple=True, metavar="CODE", help="Keep only posts that state this language.")
@options.threshold_option
@options.model_option
@click.option(
    "--state",
    type=_FILE,
    metavar="FILE",
    help="Where to remember the position in the stream.  [default: named for the output, or else the catalog]",
)
@click.option(
    "--url",
    "urls",
    multiple=True,
    metavar="URL",
    help="A Jetstream, version 1 or 2. Repeat it for others to fail over to.  [default: Bluesky's public hosts]",
)
@click.option("--duration", type=_SECONDS, metavar="SECONDS", help="Stop after this time.")
def command(
    catalogs: tuple[Path, ...],
    kind: str | None,
    output: Path | None,
    langs: tuple[str, ...],
    threshold: float | None,
    model: str,
    state: Path | None,
    urls: tuple[str, ...],
    duration: float | None,
) -> None:
    """Follow Bluesky and write catalog mentions as they happen.

    Changes to the catalog count at once. Ctrl-C stops it, and the same command continues from there.

    \b
    Example:
      namedrop watch --catalog films.ndc --lang en -o mentions.jsonl
    """
    highlight = output is None and sys.stdout.isatty()
    output = None if str(output) == "-" else output
    if not catalogs:
        raise click.UsageError("watch needs a list of names: add --catalog FILE.")
    if output and not _can_append_json_lines(output):
        raise click.UsageError("watch appends JSON Lines to a file: end the output's name in .jsonl.")
    state = state or Path(f"{output or catalogs[0].name}.watch-state")
    if output and output.resolve() == state.resolve():
        raise click.UsageError("--state and the output are one file: name another.")

    from namedrop.batch.unreadable import UnreadableFile
    from namedrop.recognizer import Recognizer
    from namedrop.results.guard import refuse_overwrite
    from namedrop.tables.record import BadRecord
    from namedrop.watch.events import Malformed
    from namedrop.watch.follow import Watch
    from namedrop.watch.jetstream import follow
    from namedrop.watch.ledger import open_ledger
    from namedrop.watch.live_catalog import LiveCatalog
    from namedrop.watch.outputs import file_output, standard_output

    for written in (output or "-", state):
        refuse_overwrite(written, catalogs)
    catalog = LiveCatalog(catalogs, kind)
    recognizer = Recognizer(model=model, threshold=threshold)
    with ExitStack() as stack:
        ledger = stack.enter_context(open_ledger(state))
        if output and not os.path.lexists(output):
            stack.enter_context(_removed_if_empty_on_error(output))
        write = file_output(output, ledger) if output else standard_output(highlight=highlight)
        unreadable = stack.enter_context(closing(UnreadableFile(None)))

        def save_unreadable(event: Malformed) -> None:
            unreadable.save(BadRecord(event.host, 0, event.reason, event.raw))
            if unreadable.count == 1:
                click.echo(f"Saving unreadable events in {unreadable.path}", err=True)

        stop = stack.enter_context(_stop_request(duration))
        click.echo(f"Watching {'from now' if ledger.position is None else 'from the saved place'} ({state})", err=True)
        watch = Watch(recognizer, catalog, ledger, langs)
        batches = stack.enter_context(closing(follow(urls or PUBLIC_JETSTREAMS, ledger.position, stop)))
        watch.run(batches, write, save_unreadable)
    summary = "Posts read: {0[read]:,}. With mentions: {0[post]:,}. Deletions: {0[delete]:,}. Gaps: {0[gap]:,}."
    click.echo(summary.format(watch.counts) + f" Unreadable: {unreadable.count:,}.", err=True)
    if unreadable.count:
        raise click.exceptions.Exit(EXIT_UNREADABLE)


def _can_append_json_lines(path: Path) -> bool:
    return path.suffix.lower() in ("", ".jsonl", ".ndjson") and (not path.exists() or path.is_file())


@contextmanager
def _removed_if_empty_on_error(path: Path) -> Iterator[None]:
    """Delete a new output file if the watch fails before it writes anything."""
    try:
        yield
    except Exception:
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()
        raise


@contextmanager
def _stop_request(duration: float | None) -> Iterator[threading.Event]:
    """Yield an event that the first Ctrl-C, SIGTERM or the end of `duration` sets.

    The watch can then stop between two writes.
    """
    stop = threading.Event()

    def on_signal(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        threading.Thread(target=stop.set).start()  # this thread may have been interrupted holding the event's lock

    previous = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
    timer = threading.Timer(duration or 0, stop.set)
    if duration:
        timer.start()
    try:
        yield stop
    finally:
        timer.cancel()
        for number, handler in previous.items():
            signal.signal(number, handler)
