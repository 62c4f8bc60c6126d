"""Changes to users' lists, which are never written themselves.

The changes are kept in two compiled files beside the first list. The catalog is the lists, without what was removed,
and with what was added. The files beside the other lists are read too, since the lists may have come in another order.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry, has_own_id
from namedrop.catalog.files.compiled import SUFFIX
from namedrop.catalog.files.merge import is_same_thing, joined
from namedrop.catalog.store import editing


class ListEdits:
    """The files of added and removed entries that belong to some lists."""

    def __init__(self, lists: Sequence[Path], kind: str | None) -> None:
        self._kind = kind
        self._has_several_lists = len(lists) > 1
        named = dict.fromkeys(path.resolve() if path.name in ("", "..") else path for path in lists)
        self._added_paths = [path.with_name(f"{path.name}.added{SUFFIX}") for path in named]
        self._removed_paths = [path.with_name(f"{path.name}.removed{SUFFIX}") for path in named]
        self.added_path = self._added_paths[0]
        """Where added and edited entries are saved."""
        self.paths = [*self._added_paths, *self._removed_paths]

    def applied_to(self, listed: Catalog) -> Catalog:
        """Return a copy of the lists' catalog with the changes made."""
        catalog = copy(listed)
        # The first list's files are the ones that are written, so they are applied last.
        for added_path, removed_path in zip(self._added_paths[::-1], self._removed_paths[::-1], strict=True):
            added = _load_or_empty(added_path, self._kind)
            hidden, edited = self._rows_of(
                listed, added, _load_or_empty(removed_path), is_first=added_path == self.added_path
            )
            catalog.remove(*(row for row in hidden if catalog.get(row.id) == row))
            catalog.remove(*(row for _, row in edited if catalog.get(row.id)))
            # An edited entry replaces its row, under the id that the row has in this order of the lists.
            if moved := [(entry, row) for entry, row in edited if entry.id != row.id]:
                added.remove(*(entry for entry, _ in moved))
                catalog.add(*(replace(entry, id=row.id) for entry, row in moved))
            if len(added):
                catalog = Catalog._of_matcher(joined(catalog.matcher(), added.matcher(), added_path.stem))
        return catalog

    def hide(self, rows: Sequence[Entry]) -> None:
        """Record that these rows of the lists are removed."""
        if rows:
            with editing(self._removed_paths[0]) as removed:
                removed.add(*self.with_free_ids(removed, rows))

    def unhide(self, rows: Sequence[Entry]) -> None:
        """Record that these rows of the lists are no longer removed."""
        self._delete(self._removed_paths, rows)

    def drop_other_copies(self, entries: Sequence[Entry]) -> None:
        """Delete any versions of these entries that were saved while another list came first."""
        self._delete(self._added_paths[1:], entries)

    def with_free_ids(self, stored: Catalog, entries: Sequence[Entry]) -> Iterator[Entry]:
        """Yield the entries, with a prefix on each id that `stored` already uses for another thing.

        Such a clash comes from a run with the lists in another order.
        """
        for entry in entries:
            while self._has_several_lists and (other := stored.get(entry.id)) and not is_same_thing(other, entry):
                entry = replace(entry, id=f"other:{entry.id}")
            yield entry

    def counterpart(self, catalog: Catalog, entry: Entry) -> Entry | None:
        """Find a stored entry among the served ones, or a served one in a file.

        Where two lists use one id, the later list's gets a prefix. So with several lists, an id alone proves nothing.
        """
        by_id = catalog.get(entry.id)
        if not self._has_several_lists or not has_own_id(entry) or (by_id and is_same_thing(by_id, entry)):
            return by_id
        matcher, bare_id = catalog.matcher(), entry.id.rpartition(":")[2]
        named = map(matcher.entry, matcher.rows_named(entry.name))
        return next(
            (each for each in named if each.id.rpartition(":")[2] == bare_id and is_same_thing(each, entry)), None
        )

    def _rows_of(
        self, listed: Catalog, added: Catalog, removed: Catalog, *, is_first: bool
    ) -> tuple[list[Entry], list[tuple[Entry, Entry]]]:
        """Find the rows that one list's two files remove, and each edited entry with its row."""

        def row_of(stored: Entry, hidden_row: Entry | None = None) -> Entry | None:
            # The first list's ids never get a prefix, so its row is found even if it was renamed in the list.
            return self.counterpart(listed, stored) or hidden_row or (listed.get(stored.id) if is_first else None)

        hidden = {entry.id: row for entry in removed if (row := row_of(entry))}
        # An entry that was renamed here is tied to its row only by the id under which it hid that row.
        edited = [(entry, row) for entry in added if (row := row_of(entry, hidden.get(entry.id)))]
        return list(hidden.values()), edited

    def _delete(self, paths: Sequence[Path], entries: Sequence[Entry]) -> None:
        for path in filter(Path.exists, paths if entries else ()):
            stored = Catalog.load(path)
            if copies := [each for entry in entries if (each := self.counterpart(stored, entry))]:
                with editing(path) as catalog:
                    catalog.remove(*(each for each in copies if catalog.get(each.id)))


def _load_or_empty(path: Path, kind: str | None = None) -> Catalog:
    return Catalog.load(path, type=kind) if path.exists() else Catalog()
