"""An output file that is still being written, and that a later run can resume.

It lives in a hidden folder beside the output: the bytes so far, and a checkpoint that says how many of them are safe.
The output itself appears only when it is whole.
"""

import hashlib
import json
import os
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from namedrop.batch.job import BatchOutput, Job, Totals
from namedrop.errors import NamedropError
from namedrop.files import atomic_file
from namedrop.models.folder import MANIFEST, locate_model
from namedrop.results.formats import Assemble

FORMAT_VERSION = 1
CHECKPOINT_SECONDS = 1.0

_LOCK_SECONDS = 3  # the workers of a killed run take a moment to end
_START_AGAIN = "leave out --resume to start again"


class _Progress(NamedTuple):
    size: int = 0
    tally: Totals = Totals()
    kept_digest: str | None = None
    """The SHA-256 of the last file that was published from a part of these results."""


class Unfinished:
    """The results so far and their checkpoint. Open one with `unfinished`."""

    def __init__(self, path: Path, folder: Path, settings: dict[str, Any], *, resume: bool) -> None:
        self._path, self._settings = path, settings
        self._spool, self._checkpoint = folder / "results", folder / "checkpoint"
        self._written = self._saved = self._read_checkpoint() if resume else _Progress()
        self._saved_at = time.monotonic()
        self._holds_earlier_run = not resume and self._checkpoint.exists()
        self._file = self._spool.open("ab")
        if not self._holds_earlier_run:
            self._file.truncate(self._written.size)

    @property
    def tally(self) -> Totals:
        """The totals of the results written so far."""
        return self._written.tally

    @property
    def holds_progress(self) -> bool:
        """Whether the folder has results that a later run could resume."""
        return self._holds_earlier_run or self.tally.posts > 0

    def _discard_earlier_run(self) -> None:
        """Start again only once there are new results, so that a run that fails at its start destroys nothing."""
        if self._holds_earlier_run:
            self._checkpoint.unlink(missing_ok=True)
            self._file.truncate(0)
            self._holds_earlier_run = False

    def _read_checkpoint(self) -> _Progress:
        if not (self._checkpoint.exists() and self._spool.exists()):
            return _Progress()
        try:
            saved = json.loads(self._checkpoint.read_bytes())
            if saved["format"] != FORMAT_VERSION:
                raise NamedropError(f"another version of namedrop began {self._path}: {_START_AGAIN}")
            if changed := [name for name, value in self._settings.items() if saved["settings"].get(name) != value]:
                raise NamedropError(f"{self._path} was begun with another {changed[0]}: use that, or {_START_AGAIN}")
            progress = _Progress(saved["size"], Totals(*map(int, saved["tally"])), saved.get("kept_digest"))
            if not 0 <= progress.size <= self._spool.stat().st_size:
                raise ValueError("results are missing")
        except (ValueError, KeyError, TypeError) as error:
            raise NamedropError(f"the saved progress of {self._path} is damaged: {_START_AGAIN}") from error
        return progress

    def write(self, batch: BatchOutput) -> None:
        """Append a batch's output, and save a checkpoint if one is due."""
        self._discard_earlier_run()
        self._file.write(batch.output)
        self._file.flush()
        size = self._written.size + len(batch.output)
        self._written = self._written._replace(size=size, tally=self.tally.plus(batch.tally))
        if not self._saved.size or time.monotonic() - self._saved_at >= CHECKPOINT_SECONDS:
            self._save()

    def _save(self) -> None:
        if self._written != self._saved:
            os.fsync(self._file.fileno())
            with atomic_file(self._checkpoint) as partial:
                state = {"format": FORMAT_VERSION, "settings": self._settings, **self._written._asdict()}
                partial.write_text(json.dumps(state), encoding="utf-8")
            self._saved, self._saved_at = self._written, time.monotonic()

    def publish(self, path: Path, assemble: Assemble | None, *, keep: bool = False) -> str | None:
        """Write the results so far to `path`, and return the writer's note. With `keep`, the run can still resume."""
        self._discard_earlier_run()
        self._file.truncate(self._written.size)  # Ctrl-C may have come in the middle of a batch
        whole, note = self._spool, None
        if assemble or keep:
            self._save()
            whole = self._spool.with_name("whole")
            if assemble is None:
                shutil.copyfile(self._spool, whole)
            else:
                with whole.open("wb") as file:
                    note = assemble(self._spool, file)
        else:
            self._file.close()  # Windows moves no open file
        digest = _digest(whole) if keep else None
        with atomic_file(path) as partial:
            shutil.move(whole, partial)
        if keep:
            self._written = self._written._replace(kept_digest=digest)
        else:
            self._written = self._saved = _Progress()
        return note

    def finish(self, assemble: Assemble | None, incomplete: Path | None) -> str | None:
        """Publish the output. Then delete the file `incomplete`, if it came from these results and is unchanged."""
        digest = self._written.kept_digest
        note = self.publish(self._path, assemble)
        with suppress(OSError):
            if digest and incomplete and incomplete.is_file():
                is_linked = incomplete.is_symlink() or incomplete.samefile(self._path)
                if not is_linked and _digest(incomplete) == digest:
                    incomplete.unlink()
        return note

    def close(self) -> None:
        """Save a checkpoint and delete what a later run does not need. A full disk raises no error."""
        for leftover in self._spool.parent.iterdir():
            if leftover.name not in ("results", "checkpoint", "lock"):
                with suppress(OSError):
                    leftover.unlink()
        with suppress(OSError):
            self._save()
        with suppress(OSError):
            self._file.close()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def unfinished(path: Path, settings: dict[str, Any], *, resume: bool) -> Iterator[Unfinished]:
    """Lock and open the unfinished output for `path`, so that one run at a time writes it.

    Its folder stays for as long as it holds results that were not published.
    """
    target = path.resolve()
    folder = target.with_name(f".{target.name}.unfinished")
    folder.mkdir(mode=0o700, exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(timeout=_LOCK_SECONDS)
    except Timeout as error:
        raise NamedropError(f"another run is writing {path}: wait for it, or choose another output") from error
    output = None
    try:
        output = Unfinished(path, folder, settings, resume=resume)
        yield output
    finally:
        if output:
            output.close()
        lock.release()
        if output and not output.holds_progress:
            shutil.rmtree(folder, ignore_errors=True)


def settings_of(job: Job, model: str) -> dict[str, Any]:
    """Return every setting that affects a post's result. A run can resume only with the same ones."""
    matcher = job.recognizer.catalog.matcher()
    return {
        "version of namedrop": version("namedrop"),
        "command": "tag" if job.tag else "find",
        "model": zlib.crc32((locate_model(model) / MANIFEST).read_bytes()),
        "catalog or --type": [matcher.size, *[zlib.crc32(index.entry_bytes.data) for index in matcher.indexes]],
        "--threshold": job.recognizer.threshold,
        "--explain setting": job.recognizer.explain,
        "--pseudonyms key or --keep-column": job.pseudonyms.fingerprint() if job.pseudonyms else None,
    }
