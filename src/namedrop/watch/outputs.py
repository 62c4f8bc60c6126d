"""Where a watch writes: a file that it can resume after a crash, or standard output."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

import orjson

from namedrop.errors import NamedropError
from namedrop.results.json_lines import json_lines, to_json
from namedrop.results.result import Result
from namedrop.results.terminal import highlighted, printable
from namedrop.watch.jetstream import MAX_EVENT_BYTES
from namedrop.watch.ledger import Ledger

Notice = dict[str, str]
"""A deletion or a gap. Unlike a post's record, it has an `event`."""

Output = Callable[[Sequence[Result | Notice]], None]

_LINE_STARTS = (b'{"id":"at://', b'{"event":"')
_MAX_LINE_BYTES = 4 * MAX_EVENT_BYTES


def standard_output(*, highlight: bool) -> Output:
    """Return a writer to stdout, of highlighted text or of JSON Lines."""

    def write(records: Sequence[Result | Notice]) -> None:
        sys.stdout.buffer.write(b"".join(map(_shown if highlight else _line, records)))
        sys.stdout.buffer.flush()

    return write


def file_output(path: Path, ledger: Ledger) -> Output:
    """Return a writer that appends JSON Lines to a file.

    Lines reach the disk before the ledger counts them, so the file is never behind the ledger.
    """
    with path.open("a+b") as file:
        _catch_up(path, file, ledger)

    def write(records: Sequence[Result | Notice]) -> None:
        # Opened each time, so that a file that was moved away is started again.
        with path.open("ab") as file:
            file.write(b"".join(map(_line, records)))
            file.flush()
            os.fsync(file.fileno())
            ledger.output_size = file.tell()

    return write


def _catch_up(path: Path, file: BinaryIO, ledger: Ledger) -> None:
    """Count the lines that a killed watch wrote and had not yet counted, and drop a last half line."""
    end = ledger.output_size
    file.seek(max(end - 1, 0))
    if not end or file.read(1) != b"\n":  # it is not the file that the ledger knew
        end = file.seek(0)
    foreign = NamedropError(f"{path} holds something other than a watch's output: write to another file")
    for line in iter(partial(file.readline, _MAX_LINE_BYTES), b""):
        if not any(start.startswith(line[: len(start)]) for start in _LINE_STARTS):
            raise foreign
        try:
            record = orjson.loads(line)
        except ValueError as error:
            if line.endswith(b"\n") or file.read(1):
                raise foreign from error
            file.truncate(end)
            break
        if "event" not in record:
            ledger.note_post(record["id"])
        elif record["event"] == "delete":
            ledger.note_deletion(record["id"])
        end += len(line)
        if not line.endswith(b"\n"):
            end += file.write(b"\n")
    ledger.output_size = end
    ledger.commit()


def _line(record: Result | Notice) -> bytes:
    return json_lines([record]) if isinstance(record, Result) else to_json(record) + b"\n"


def _shown(record: Result | Notice) -> bytes:
    if isinstance(record, Result):
        return highlighted([record], color=not os.environ.get("NO_COLOR"))
    return printable("  ".join(record.values())).encode() + b"\n"
