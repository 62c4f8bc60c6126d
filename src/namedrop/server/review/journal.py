"""The labels file. Each step appends a line, so saving costs the same however long the review."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from namedrop.errors import NamedropError, remedy
from namedrop.labels.records import json_records, record_draft
from namedrop.labels.repairs import LabelError, Repairs
from namedrop.results.json_lines import to_json
from namedrop.server.review.annotation import Annotation
from namedrop.server.review.step import Step

_LINE_START = b'{"format":'


class Journal:
    """The labels file, with the annotations and steps that it holds."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.annotations: dict[str, Annotation] = {}
        """By text."""
        self.steps: list[Step] = []
        """Those that have not been undone, oldest first."""
        if path.exists():
            self._read()

    def save(self, annotation: Annotation) -> None:
        """Append an annotation as a new step. It is on disk when this returns."""
        self._append(annotation.to_record())
        self._remember(annotation, is_undo=False)

    def undo(self) -> Step:
        """Undo the last step, and return it."""
        step = self.steps[-1]
        self._append(step.before.to_record() | {"undo": True})
        self._remember(step.before, is_undo=True)
        return step

    def _remember(self, annotation: Annotation, *, is_undo: bool) -> None:
        if is_undo:
            del self.steps[-1:]
        else:
            self.steps.append(
                Step(self.annotations.get(annotation.text) or Annotation(annotation.id, annotation.text), annotation)
            )
        self.annotations[annotation.text] = annotation

    def _append(self, record: dict[str, Any]) -> None:
        try:
            with self.path.open("ab+", buffering=0) as file:
                size = file.seek(0, os.SEEK_END)
                file.seek(max(size - 1, 0))
                separator = b"" if file.read(1) in (b"", b"\n") else b"\n"
                line = separator + to_json(record) + b"\n"
                try:
                    while line:
                        line = line[file.write(line) :]
                    os.fsync(file.fileno())
                except OSError:
                    file.truncate(size)
                    raise
        except OSError as error:
            raise NamedropError(f"cannot save to {self.path} ({error.strerror}): {remedy(error)}") from error

    def _read(self) -> None:
        content = self.path.read_bytes()
        last = content.rpartition(b"\n")[2]
        # A power cut can leave half a line, whose step the page never showed as saved.
        partial_bytes = len(last) if _is_partial_line(last) else 0
        line = 1
        try:
            for line, record in json_records(content[: len(content) - partial_bytes].decode("utf-8-sig")):  # noqa: B007
                if "format" not in record:
                    raise KeyError("format")
                record_draft(record, Repairs())
                self._remember(Annotation.from_record(record), is_undo="undo" in record)
        except (LabelError, LookupError, TypeError, ValueError) as error:
            if isinstance(error, LabelError) and content.startswith(_LINE_START):
                raise NamedropError(f"{self.path}, line {error.line or line}: {error}") from error
            raise NamedropError(
                f"{self.path} holds something that a review did not write, on line {line}: name another --labels file"
            ) from error
        if partial_bytes:
            os.truncate(self.path, len(content) - partial_bytes)


def _is_partial_line(line: bytes) -> bool:
    if not line or not _LINE_START.startswith(line[: len(_LINE_START)]):
        return False
    try:
        list(json_records(line.decode()))
    except (LabelError, UnicodeDecodeError):
        return True
    return False


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    """Lock the labels file, and read it. Without the lock, two reviews would each overrule what the other had saved."""
    target = path.resolve()
    if not target.parent.is_dir() or (target.exists() and not target.is_file()):
        raise NamedropError(f"the labels cannot go in {path}: give --labels a file in a folder that exists")
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout as error:
        raise NamedropError(f"another review has {path} open: stop it, or name another --labels file") from error
    except OSError as error:
        raise NamedropError(f"cannot write beside {path} ({error.strerror}): name another --labels file") from error
    try:
        yield Journal(path)
    finally:
        lock.release()
