"""Write a compiled catalog, one writer at a time."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from namedrop.catalog.files.compiled import SUFFIX, Stored, is_compiled, write_compiled
from namedrop.catalog.files.os_errors import explaining_os_errors
from namedrop.catalog.index import Index
from namedrop.catalog.matcher import Matcher
from namedrop.errors import NamedropError
from namedrop.files import atomic_file
from namedrop.tables.sources import DATA_ENDINGS

LOCK_WAIT = 120.0
"""The seconds that a writer waits for another."""

_ALWAYS_COMPACTED = 2_000
"""A larger index keeps its removed rows, unused, until they are half of it."""


def check_writable(path: Path) -> None:
    """Refuse a place where a compiled catalog cannot go, or where it would destroy something else."""
    with explaining_os_errors(path, "write"):
        if not path.resolve().parent.is_dir():
            raise NamedropError(f"the folder {path.parent} does not exist: create it, or pass another path")
        if path.exists() and not path.is_file():
            raise NamedropError(f"{path} is not a file: pass a file name, such as names{SUFFIX}")
        if has_content(path) and not is_compiled(path):
            raise NamedropError(
                f"{path} is not a compiled catalog, so it is left alone: "
                f"make one with `namedrop catalog build {path} -o {path.with_suffix(SUFFIX)}`"
            )
        if not has_content(path) and path.suffix.lower() in DATA_ENDINGS:
            raise NamedropError(f"a compiled catalog is not a {path.suffix} file: name it {path.with_suffix(SUFFIX)}")


def has_content(path: Path) -> bool:
    """Tell whether the file is there and not empty."""
    return path.exists() and path.stat().st_size > 0


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Make other writers wait. Readers need no lock, since a write replaces the whole file at once."""
    from filelock import FileLock, Timeout

    check_writable(path)
    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"), is_singleton=True)
    with explaining_os_errors(path, "write"):
        try:
            lock.acquire(timeout=LOCK_WAIT)
        except Timeout as error:
            raise NamedropError(f"another program is still changing {path}: try again when it has finished") from error
    try:
        yield
    finally:
        lock.release()


def write(matcher: Matcher, path: Path) -> None:
    """Replace the file, whose lock the caller holds."""
    target = path.resolve()
    with explaining_os_errors(path, "write"):
        # With the lock held, these can only be what a killed writer left.
        for leftover in target.parent.glob(f".{glob.escape(target.name)}.{'[0-9a-f]' * 8}.partial"):
            leftover.unlink(missing_ok=True)
        with atomic_file(target) as partial:
            write_compiled(partial, _compacted(matcher))


def _compacted(matcher: Matcher) -> Stored:
    """Rebuild the indexes whose removed rows are worth dropping, and leave out the empty ones."""
    indexes: list[Index] = []
    removed: set[int] = set()
    for index, first_row in zip(matcher.indexes, matcher.first_rows, strict=False):
        dropped = {row - first_row for row in matcher.removed if 0 <= row - first_row < len(index)}
        if dropped and (len(index) <= _ALWAYS_COMPACTED or 2 * len(dropped) >= len(index)):
            index, dropped = Index.build(index.entry(row) for row in range(len(index)) if row not in dropped), set()
        rows_before = sum(map(len, indexes))
        removed.update(rows_before + row for row in dropped)
        if len(index):
            indexes.append(index)
    return Stored(indexes or [Index.build([])], frozenset(removed))
