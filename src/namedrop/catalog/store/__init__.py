"""Catalogs on disk: loading any file, and changing a compiled one safely."""

import glob
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from namedrop.catalog.catalog import Catalog, _drained
from namedrop.catalog.entry import Entry, merge_by_id
from namedrop.catalog.index import Index
from namedrop.catalog.kinds import ANY_NAME, KINDS
from namedrop.catalog.store.layout import SUFFIX, Stored, is_compiled, read_compiled, write_compiled
from namedrop.catalog.store.merge import joined, reconciled
from namedrop.errors import NamedropError
from namedrop.files import atomic_file
from namedrop.tables.record import BadRecord
from namedrop.tables.sources import DATA_ENDINGS

LOCK_WAIT = 120.0
"""The seconds that a writer waits for another."""

_ALWAYS_COMPACTED = 2_000
"""A larger index keeps its removed rows, unused, until they are half of it."""

_log = logging.getLogger(__name__)


def load(paths: Sequence[str | os.PathLike[str]], kind: str | None = None, **reading: Any) -> Catalog:
    if not paths:
        raise NamedropError("there is no catalog to load: pass one or more files")
    given = [Path(path) for path in paths]
    compiled = [_is_compiled(path) for path in given]
    if all(compiled):
        groups = [[path] for path in given]
    elif any(compiled):
        groups = _groups(given)
    else:  # lists alone share one index, since each further one slows matching
        groups = [given]
    catalog = _load_group(groups[0], kind, reading)
    for files in groups[1:]:
        catalog = joined(catalog, _load_group(files, kind, reading), files[0].stem)
    return catalog


def load_named_rows(paths: Sequence[Path], kind: str | None, encoding: str | None = None) -> Catalog:
    """A row with no name has nothing to find, so it stops no command. Any other malformed row is an error."""
    first, count = None, 0

    def pass_over(row: BadRecord) -> None:
        from namedrop.catalog.sources.columns import is_nameless

        nonlocal first, count
        if not is_nameless(row):
            raise NamedropError(f"{row}: mend or remove that record")
        first, count = first or row, count + 1

    catalog = load(paths, kind, encoding=encoding, on_bad=pass_over)
    if first:
        _log.warning("Passed over %s catalog row(s) with no name. The first is %s", f"{count:,}", first)
    return catalog


def _load_group(files: Sequence[Path], kind: str | None, reading: dict[str, Any]) -> Catalog:
    if not _is_compiled(files[0]):
        return Catalog._of_indexes([Index.build(_drained(read_by_id(files, kind, **reading)))])
    with _naming_faults(files[0], "read"):
        return _with_kind(_opened(read_compiled(files[0])), kind)


def _is_compiled(path: Path) -> bool:
    with _naming_faults(path, "read"):
        return path.exists() and is_compiled(path)


def _groups(paths: Sequence[Path]) -> list[list[Path]]:
    """The files under the paths, in groups that each have ids of their own."""
    from namedrop.catalog.sources.read import catalog_groups

    return [[Path(str(file)) for file in files] for files in catalog_groups(map(str, paths))]


def read_by_id(paths: Sequence[Path], kind: str | None, **reading: Any) -> dict[str, Entry]:
    """The entries of files and folders of any form."""
    from namedrop.catalog.sources import read_entries

    entries: dict[str, Entry] = {}
    for files in _groups(paths):
        if _is_compiled(path := files[0]):
            listed = merge_by_id(load(files, kind))
        else:
            listed = merge_by_id(read_entries(*map(str, files), type=kind, **reading))
        if not entries:
            entries = listed
            continue
        shared = [(entries[entry_id], listed.pop(entry_id)) for entry_id in sorted(entries.keys() & listed.keys())]
        entries.update(listed)
        entries.update({entry.id: entry for entry in reconciled(shared, path.stem, entries.get)})
    return entries


def save(catalog: Catalog, path: str | os.PathLike[str]) -> None:
    with _locked(path := Path(path)):
        _write(catalog, path)


@contextmanager
def editing(path: str | os.PathLike[str]) -> Iterator[Catalog]:
    """Yields the compiled catalog at `path`, or an empty one, while other writers wait.

    The changes are on disk when the block ends. If it raises, the file stays as it was.
    """
    with _locked(path := Path(path)):
        with _naming_faults(path, "read"):
            stored = read_compiled(path) if _has_content(path) else None
        catalog = Catalog() if stored is None else _opened(stored)
        before = catalog.matcher()
        yield catalog
        if stored is None or stored.was_rebuilt or catalog.matcher() is not before:
            _write(catalog, path)


def check_writable(path: Path) -> None:
    """Refuse a place where a compiled catalog cannot go, or where it would destroy something else."""
    with _naming_faults(path, "write"):
        if not path.resolve().parent.is_dir():
            raise NamedropError(f"the folder {path.parent} does not exist: create it, or pass another path")
        if path.exists() and not path.is_file():
            raise NamedropError(f"{path} is not a file: pass a file name, such as names{SUFFIX}")
        if _has_content(path) and not is_compiled(path):
            raise NamedropError(
                f"{path} is not a compiled catalog, so it is left alone: "
                f"make one with `namedrop catalog build {path} -o {path.with_suffix(SUFFIX)}`"
            )
        if not _has_content(path) and path.suffix.lower() in DATA_ENDINGS:
            raise NamedropError(f"a compiled catalog is not a {path.suffix} file: name it {path.with_suffix(SUFFIX)}")


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _opened(stored: Stored) -> Catalog:
    return Catalog._of_indexes(stored.indexes, stored.removed)


def _with_kind(catalog: Catalog, kind: str | None) -> Catalog:
    """A kind changes a name's spellings, so the entries that have none are indexed again."""
    if not kind or kind == ANY_NAME:
        return catalog
    matcher = catalog.matcher()
    kinds = np.concatenate([index.kinds for index in matcher.indexes])
    rows = np.flatnonzero(kinds == KINDS.index(ANY_NAME)).tolist()
    rows = [row for row in rows if row not in matcher.removed and matcher.entry(row).type == ANY_NAME]
    if not rows:
        return catalog
    typed = Catalog(map(matcher.entry, rows), type=kind)
    if len(rows) == len(catalog):
        return typed
    return joined(Catalog._of_indexes(matcher.indexes, matcher.removed.union(rows)), typed, kind)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Readers need no lock, since a write replaces the whole file at once."""
    from filelock import FileLock, Timeout

    check_writable(path)
    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"), is_singleton=True)
    with _naming_faults(path, "write"):
        try:
            lock.acquire(timeout=LOCK_WAIT)
        except Timeout as error:
            raise NamedropError(f"another program is still changing {path}: try again when it has finished") from error
    try:
        yield
    finally:
        lock.release()


def _write(catalog: Catalog, path: Path) -> None:
    target = path.resolve()
    with _naming_faults(path, "write"):
        # With the lock held, these can only be what a killed writer left.
        for leftover in target.parent.glob(f".{glob.escape(target.name)}.{'[0-9a-f]' * 8}.partial"):
            leftover.unlink(missing_ok=True)
        with atomic_file(target) as partial:
            write_compiled(partial, _compacted(catalog))


def _compacted(catalog: Catalog) -> Stored:
    matcher = catalog.matcher()
    indexes: list[Index] = []
    removed: set[int] = set()
    for index, first_row in zip(matcher.indexes, matcher.first_rows, strict=False):
        gone = {row - first_row for row in matcher.removed if 0 <= row - first_row < len(index)}
        if gone and (len(index) <= _ALWAYS_COMPACTED or 2 * len(gone) >= len(index)):
            index, gone = Index.build(index.entry(row) for row in range(len(index)) if row not in gone), set()
        rows_before = sum(map(len, indexes))
        removed.update(rows_before + row for row in gone)
        if len(index):
            indexes.append(index)
    return Stored(indexes or [Index.build([])], frozenset(removed))


@contextmanager
def _naming_faults(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NamedropError(
            f"cannot {verb} the catalog {path} ({error.strerror or error}): check its path, permissions and disk"
        ) from error
