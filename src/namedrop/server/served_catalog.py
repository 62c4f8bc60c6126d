"""The catalog that the service matches against, and its durable changes.

One compiled catalog is changed in place. Changes to anything else are kept apart, by `ListEdits`.
"""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry, has_own_id
from namedrop.catalog.files.compiled import SUFFIX, is_compiled
from namedrop.catalog.kinds import ANY_NAME
from namedrop.catalog.store import editing
from namedrop.catalog.store.changes import Changes, merge_into, remove_from
from namedrop.errors import NamedropError
from namedrop.server.list_edits import ListEdits
from namedrop.watch.live_catalog import LiveCatalog, file_stamp

DEFAULT_PATH = Path(f"namedrop-catalog{SUFFIX}")

_MAX_KEPT_FOR_UNDO = 1_000

_log = logging.getLogger("namedrop")


class RefusedChange(NamedropError):
    """A change that conflicts with the catalog's entries, as opposed to an error in its files."""


class UnknownEntry(RefusedChange):
    """A request for an id that the catalog does not have."""

    def __init__(self, entry_id: str) -> None:
        super().__init__(f"the catalog has no entry {entry_id!r}: look for it with /catalog?q=NAME")


class _Change(NamedTuple):
    draft: Catalog
    """A copy of the served catalog, to try the change on."""
    saved: Catalog
    """The file that holds added entries."""
    afterwards: list[Callable[[], None]]
    """Writes to other files that must wait until that one is saved, or a failure would lose an entry."""


class ServedCatalog:
    """The service's catalog, kept in step with its files. Threads may share it."""

    def __init__(self, paths: Sequence[Path], kind: str | None) -> None:
        self.kind = kind
        self._change_lock, self._load_lock = threading.Lock(), threading.Lock()
        first = paths[0] if paths else DEFAULT_PATH
        self._lists = LiveCatalog(paths, kind) if len(paths) > 1 or not is_compiled(first) else None
        self._listed = self._lists.current() if self._lists else Catalog()
        self._edits = ListEdits(paths, kind) if self._lists else None
        self.path = self._edits.added_path if self._edits else first
        """Where added entries are saved."""
        self._removed: dict[str, Entry] = {}
        """The latest removed entries that no list holds as they were, by id."""
        self._must_exist = bool(paths) and not self._lists
        self._load()

    @property
    def has_lists(self) -> bool:
        """Whether the changes are kept apart from the lists, so that other commands do not see them."""
        return self._lists is not None

    @property
    def is_stale(self) -> bool:
        """Whether the saved files have changed since they were loaded."""
        return self._stamps() != self._loaded_stamps

    def refresh(self) -> None:
        """Load what another program saved, or wait for the thread that is doing so."""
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
        """Add entries, or merge them into known ones. With `overwrite`, they replace the known ones."""
        with self._changing() as change:
            try:
                changes = merge_into(change.draft, entries, overwrite=overwrite)
            except NamedropError as error:
                raise RefusedChange(str(error).replace("pass --replace", 'send "replace": true')) from error
            self._retire(change, [(old, new) for new in changes.updated if (old := self.current.get(new.id))])
            self._put(change, [*changes.added, *changes.updated])
        return changes

    def edit(self, entry_id: str, fields: dict[str, Any]) -> Entry:
        """Change some fields of an entry. An id that was derived from its name, type and year is derived again."""
        with self._changing() as change:
            if (old := change.draft.get(entry_id)) is None:
                raise UnknownEntry(entry_id)
            new = replace(old, **fields, id=old.id if has_own_id(old) else "")
            if new.id != old.id and change.draft.get(new.id):
                raise RefusedChange(f"the catalog has {new.name!r} with this type and year already: edit that one")
            self._retire(change, [(old, new)])
            self._put(change, [new])
        return new

    def remove(self, ids: Sequence[str], names: Sequence[str]) -> list[Entry]:
        """Remove entries by id or name, and return them. If one cannot be removed, none is."""
        with self._changing() as change:
            try:
                removed = remove_from(change.draft, names, ids)
            except NamedropError as error:
                message = str(error).replace("pass --id for one, or --all", "send its id")
                raise RefusedChange(message.replace("`namedrop catalog search`", "/catalog?q=NAME")) from error
            # What was added overrides what was removed, so a crash between the two writes leaves no stray version.
            self._hide(removed)
            self._discard(change, removed)
            for entry in removed:
                self._removed.pop(entry.id, None)
                if entry != self._listed.get(entry.id):
                    self._removed[entry.id] = entry
            self._removed = dict(list(self._removed.items())[-_MAX_KEPT_FOR_UNDO:])
        return removed

    def restore(self, entry_id: str) -> Entry:
        """Undo a removal.

        The entry is not merged with others of its name, and a list's row is read from the list again.
        """
        with self._changing() as change:
            entry = change.draft.get(entry_id) or self._removed.get(entry_id) or self._listed.get(entry_id)
            if entry is None:
                raise UnknownEntry(entry_id)
            if not change.draft.get(entry_id):
                self._put(change, [entry])
        return entry

    def _put(self, change: _Change, entries: Sequence[Entry]) -> None:
        """Save entries. One that a list holds as it is gets no copy, which would override later edits to its row."""
        as_listed = {entry.id: entry for entry in entries if self._edits and entry == self._listed.get(entry.id)}
        if self._edits:
            self._edits.unhide(list(as_listed.values()))
        if own := [entry for entry in entries if entry.id not in as_listed]:
            change.saved.add(*(self._edits.with_free_ids(change.saved, own) if self._edits else own))

    def _retire(self, change: _Change, versions: Sequence[tuple[Entry, Entry]]) -> None:
        """Remove the old versions of changed entries. `versions` holds pairs of old and new."""
        self._discard(change, [old for old, _ in versions])
        # A list's row is hidden too if nothing else would show that the new version replaces it.
        rows = [(row, new) for old, new in versions if (row := self._listed.get(old.id))]
        renamed = [row for row, new in rows if (row.id, row.name, row.type) != (new.id, new.name, new.type)]
        change.afterwards.append(partial(self._hide, renamed))

    def _hide(self, entries: Sequence[Entry]) -> None:
        if self._edits:
            self._edits.hide([row for entry in entries if (row := self._listed.get(entry.id))])

    def _discard(self, change: _Change, entries: Sequence[Entry]) -> None:
        """Delete the saved versions of these entries."""
        saved, ids = change.saved, []
        for entry in entries:
            if version := self._edits.counterpart(saved, entry) if self._edits else saved.get(entry.id):
                ids.append(version.id)
            elif not has_own_id(entry):  # one that `--type` gave its kind is saved without it, under another id
                ids.append(replace(entry, type=ANY_NAME, id="").id)
        if known := [entry_id for entry_id in ids if saved.get(entry_id)]:
            saved.remove(*known)
        if self._edits:
            change.afterwards.append(partial(self._edits.drop_other_copies, entries))

    @contextmanager
    def _changing(self) -> Iterator[_Change]:
        """Make one change at a time. Requests see it once it is on disk."""
        with self._change_lock, ExitStack() as until_loaded:
            with editing(self.path) as saved:
                until_loaded.enter_context(self._load_lock)  # only now, as another writer can keep the file for long
                if self.is_stale or (self._must_exist and not self.path.exists()):
                    self._load()
                yield (change := _Change(copy(self.current), saved, []))
            for write in change.afterwards:
                write()
            # The change has no answer yet, so new requests need not wait for it.
            self._loaded_stamps = self._stamps()
            self._load()

    def _load_or_keep(self) -> None:
        """Load the files, or warn and keep the current catalog if they cannot be read."""
        stamps = self._stamps()
        try:
            self._load()
        except NamedropError as error:
            self._loaded_stamps = stamps
            _log.warning("Keeping the catalog as it was: %s", error)

    def _load(self) -> None:
        stamps = self._stamps()
        if self._edits:
            catalog = self._edits.applied_to(self._listed)
        elif self._must_exist or self.path.exists():
            catalog = Catalog.load(self.path, type=self.kind)
            self._must_exist = True  # if it goes missing, an empty catalog must not take its place
        else:
            catalog = Catalog()
        self.current: Catalog = catalog
        """The current names. A change replaces this catalog and never alters it."""
        self._loaded_stamps = stamps

    def _stamps(self) -> list[tuple[int, ...] | None]:
        return [file_stamp(path) for path in (self._edits.paths if self._edits else [self.path])]
