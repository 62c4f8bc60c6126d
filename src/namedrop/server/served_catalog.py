"""The catalog that the service matches against, and its durable changes.

One compiled catalog is changed in place. Users' lists are never written, so changes to those are kept in two compiled
files beside the first: the catalog is then the lists, less what was removed, with what was added.
"""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import replace
from pathlib import Path

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry, has_own_id
from namedrop.catalog.kinds import ANY_NAME
from namedrop.catalog.store import editing
from namedrop.catalog.store.changes import Changes, merge_into, remove_from
from namedrop.catalog.store.layout import SUFFIX, is_compiled
from namedrop.catalog.store.merge import joined
from namedrop.errors import NamedropError
from namedrop.stream.live_catalog import LiveCatalog, file_stamp

DEFAULT_PATH = Path(f"namedrop-catalog{SUFFIX}")

_log = logging.getLogger("namedrop")


class RefusedChange(NamedropError):
    """The change does not fit the catalog, whose files are in order."""


class ServedCatalog:
    def __init__(self, paths: Sequence[Path], kind: str | None) -> None:
        self.kind = kind
        self._change_lock, self._load_lock = threading.Lock(), threading.Lock()
        first = paths[0] if paths else DEFAULT_PATH
        self._lists = LiveCatalog(paths, kind) if len(paths) > 1 or not is_compiled(first) else None
        self._listed = self._lists.current() if self._lists else Catalog()
        first = first.resolve() if first.name in ("", "..") else first
        self.path = first.with_name(f"{first.name}.added{SUFFIX}") if self._lists else first
        """Where added entries are saved."""
        self._removed_path = first.with_name(f"{first.name}.removed{SUFFIX}")
        self._must_exist = bool(paths) and not self._lists
        self._load()

    @property
    def is_stale(self) -> bool:
        return self._stamps() != self._loaded

    def refresh(self) -> None:
        """Take in what another program saved, or wait for the thread that is doing so."""
        if self.is_stale:
            with self._load_lock:
                if self.is_stale:
                    self._load_or_keep()

    def follow_lists(self) -> None:
        """Read the lists again if they changed. That can be slow, so no request waits for it."""
        if self._lists and (listed := self._lists.current()) is not self._listed:
            with self._load_lock:
                self._listed = listed
                self._load_or_keep()

    def add(self, entries: Sequence[Entry], *, overwrite: bool) -> Changes:
        with self._changing() as (draft, saved):
            try:
                changes = merge_into(draft, entries, overwrite=overwrite)
            except NamedropError as error:
                raise RefusedChange(str(error).replace("pass --replace", 'send "replace": true')) from error
            _discard(saved, changes.updated)
            if changes.added or changes.updated:
                saved.add(*changes.added, *changes.updated)
        return changes

    def remove(self, ids: Sequence[str], names: Sequence[str]) -> list[Entry]:
        """All of them or none."""
        with self._changing() as (draft, saved):
            try:
                removed = remove_from(draft, names, ids)
            except NamedropError as error:
                message = str(error).replace("pass --id for one, or --all", "send its id")
                raise RefusedChange(message.replace("`namedrop catalog search`", "/catalog?q=NAME")) from error
            # What was added outranks what was removed, so a crash between the two writes leaves no stray version.
            if listed := [entry for entry in removed if self._listed.get(entry.id)]:
                with editing(self._removed_path) as tombstones:
                    tombstones.add(*listed)
            _discard(saved, removed)
        return removed

    @contextmanager
    def _changing(self) -> Iterator[tuple[Catalog, Catalog]]:
        """Yields a copy of the catalog to try a change on, and the saved one. Requests see it once it is on disk."""
        with self._change_lock, ExitStack() as until_loaded:
            with editing(self.path) as saved:
                until_loaded.enter_context(self._load_lock)  # only now, as another writer can keep the file for long
                if self.is_stale or (self._must_exist and not self.path.exists()):
                    self._load()
                yield copy(self.current), saved
            self._loaded = self._stamps()  # the change has no answer yet, so new requests need not wait for it
            self._load()

    def _load_or_keep(self) -> None:
        stamps = self._stamps()
        try:
            self._load()
        except NamedropError as error:
            self._loaded = stamps
            _log.warning("Keeping the catalog as it was: %s", error)

    def _load(self) -> None:
        stamps = self._stamps()
        exists = self.path.exists()
        catalog = Catalog.load(self.path, type=self.kind) if exists or self._must_exist else Catalog()
        if self._lists:
            tombstones = Catalog.load(self._removed_path) if self._removed_path.exists() else Catalog()
            listed = copy(self._listed)
            listed.remove(*(entry for entry in (*tombstones, *catalog) if listed.get(entry.id)))
            catalog = joined(listed, catalog, self.path.stem) if len(catalog) else listed
        else:  # if it goes missing, an empty catalog must not take its place
            self._must_exist = exists
        self.current: Catalog = catalog
        """The names as they stand. A change replaces this catalog and never alters it."""
        self._loaded = stamps

    def _stamps(self) -> list[tuple[int, ...] | None]:
        return [file_stamp(self.path), file_stamp(self._removed_path) if self._lists else None]


def _discard(saved: Catalog, entries: Sequence[Entry]) -> None:
    """An entry that `--type` gave its kind is saved without one, and so under another id."""
    ids = []
    for entry in entries:
        ids.append(entry.id)
        if not has_own_id(entry) and not saved.get(entry.id):
            ids.append(replace(entry, type=ANY_NAME, id="").id)
    if known := [entry_id for entry_id in ids if saved.get(entry_id)]:
        saved.remove(*known)
