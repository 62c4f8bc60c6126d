"""Keep the records that could not be read."""

import os
import tempfile
import time
from pathlib import Path
from typing import IO

from namedrop.batch.console import counted, say
from namedrop.errors import NamedropError
from namedrop.results.json_lines import to_json
from namedrop.tables.record import BadRecord


class UnreadableFile:
    """A JSON Lines file of unreadable records, created when the first one comes. With no `path`, it gets a new name."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.count = 0
        self.first: BadRecord | None = None
        self._file: IO[bytes] | None = None

    def save(self, record: BadRecord) -> None:
        """Append a record to the file."""
        line = memoryview(to_json(record._asdict()) + b"\n")
        try:
            self._file = self._file or self._open()
            while line:  # unbuffered, so that a killed run has them all
                line = line[self._file.write(line) :]
        except OSError as error:
            raise NamedropError(
                f"cannot save unreadable records in {self.path or 'a new file'} ({error.strerror}):"
                " name another file with --unreadable"
            ) from error
        self.first = self.first or record
        self.count += 1

    def report(self) -> None:
        """Say on stderr how many records were saved and where, if there were any."""
        if self.count:
            say(f"Set aside {counted(self.count, 'unreadable record')} in {self.path}. The first is {self.first}.")

    def _open(self) -> IO[bytes]:
        if self.path is not None:
            return self.path.open("wb", buffering=0)
        prefix = time.strftime("namedrop-%Y%m%d-%H%M%S-")
        try:
            descriptor, name = tempfile.mkstemp(".unreadable.jsonl", prefix, ".")
        except OSError:  # the working folder is read-only
            descriptor, name = tempfile.mkstemp(".unreadable.jsonl", prefix)
        self.path = Path(name)
        return os.fdopen(descriptor, "wb", buffering=0)

    def close(self) -> None:
        """Close the file, if it was created."""
        if self._file:
            self._file.close()
