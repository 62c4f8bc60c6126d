"""Load lists and compiled catalogs, alone or together."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from namedrop.catalog.entry import Entry, merge_by_id, with_kind
from namedrop.catalog.files.compiled import is_compiled, read_compiled
from namedrop.catalog.files.merge import joined, reconciled
from namedrop.catalog.files.os_errors import explaining_os_errors
from namedrop.catalog.kinds import ANY_NAME, KINDS
from namedrop.catalog.matcher import Matcher
from namedrop.catalog.snapshots import build_matcher, entries_of
from namedrop.errors import NamedropError


def load(paths: Sequence[str | os.PathLike[str]], kind: str | None = None, **reading: Any) -> Matcher:
    """Load files and folders of any form. `kind` is for the entries that state none."""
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
    matcher = _load_group(groups[0], kind, reading)
    for files in groups[1:]:
        matcher = joined(matcher, _load_group(files, kind, reading), files[0].stem)
    return matcher


def _load_group(files: Sequence[Path], kind: str | None, reading: dict[str, Any]) -> Matcher:
    if not _is_compiled(files[0]):
        return build_matcher(read_by_id(files, kind, **reading))
    with explaining_os_errors(files[0], "read"):
        stored = read_compiled(files[0])
    return _with_kind(Matcher(stored.indexes, stored.removed), kind)


def _is_compiled(path: Path) -> bool:
    with explaining_os_errors(path, "read"):
        return path.exists() and is_compiled(path)


def _groups(paths: Sequence[Path]) -> list[list[Path]]:
    """Return the files under the paths, in groups that each have ids of their own."""
    from namedrop.catalog.sources.read import catalog_groups

    return [[Path(str(file)) for file in files] for files in catalog_groups(map(str, paths))]


def read_by_id(paths: Sequence[Path], kind: str | None, **reading: Any) -> dict[str, Entry]:
    """Read the entries of files and folders of any form."""
    from namedrop.catalog.sources import read_entries

    entries: dict[str, Entry] = {}
    for files in _groups(paths):
        if _is_compiled(path := files[0]):
            listed = merge_by_id(entries_of(load(files, kind)))
        else:
            listed = merge_by_id(read_entries(*map(str, files), type=kind, **reading))
        if not entries:
            entries = listed
            continue
        shared = [(entries[entry_id], listed.pop(entry_id)) for entry_id in sorted(entries.keys() & listed.keys())]
        entries.update(listed)
        entries.update({entry.id: entry for entry in reconciled(shared, path.stem, entries.get)})
    return entries


def _with_kind(matcher: Matcher, kind: str | None) -> Matcher:
    """Give a kind to the entries that have none. That changes their spellings, so they are indexed again."""
    if not kind or kind == ANY_NAME:
        return matcher
    kinds = np.concatenate([index.kinds for index in matcher.indexes])
    rows = np.flatnonzero(kinds == KINDS.index(ANY_NAME)).tolist()
    rows = [row for row in rows if row not in matcher.removed and matcher.entry(row).type == ANY_NAME]
    if not rows:
        return matcher
    typed = build_matcher(merge_by_id(with_kind(matcher.entry(row), kind) for row in rows))
    if len(rows) == matcher.size:
        return typed
    return joined(Matcher(matcher.indexes, matcher.removed.union(rows)), typed, kind)
