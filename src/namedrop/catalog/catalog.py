"""A list of names that can change while it is in use."""

import os
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from namedrop.catalog.entry import Entry, merge_by_id, with_kind
from namedrop.catalog.files.load import load
from namedrop.catalog.files.save import locked, write
from namedrop.catalog.kinds import ANY_NAME
from namedrop.catalog.matcher import Matcher
from namedrop.catalog.snapshots import build_matcher, entries_of, with_entries
from namedrop.errors import NamedropError

Names: TypeAlias = Iterable[str | Entry | Mapping[str, Any]] | Mapping[str, Any]
"""What a catalog can be made from. A data frame is one too."""


class Catalog:
    """The names to find. A change applies at once, and a post never sees half of one.

    Args:
        entries: Names, entries or dicts; a pandas, Polars or Arrow table; or a mapping from names to their aliases.
            Dicts and tables have the columns of a catalog file.
        type: The kind of the names that state none.

    Example:
        Catalog({"Coca-Cola": ["Coke"], "Pepsi": []}, type="brand")
    """

    def __init__(self, entries: Names = (), *, type: str = ANY_NAME) -> None:
        if isinstance(entries, str | bytes | os.PathLike):
            raise NamedropError("Catalog takes a list of names: pass [name], or use Catalog.load for a file")
        self._start(build_matcher(merge_by_id(_as_entries(entries, type))))

    def _start(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._lock = threading.Lock()
        _live.add(self)

    @classmethod
    def _of_matcher(cls, matcher: Matcher) -> "Catalog":
        catalog = cls.__new__(cls)
        catalog._start(matcher)
        return catalog

    @classmethod
    def load(cls, *paths: str | os.PathLike[str], type: str | None = None, **reading: Any) -> "Catalog":
        """Read one catalog from lists, folders and compiled catalogs.

        Args:
            paths: The files and folders to read.
            type: The kind of the rows that state none.
            reading: Options for `read_entries`, such as `name_column`.

        Example:
            films = Catalog.load("films.csv", type="film")
        """
        return cls._of_matcher(load(paths, type, **reading))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a compiled catalog, which `load` opens quickly.

        The file appears only when it is complete, and it never replaces a file that is not a compiled catalog.

        Example:
            films.save("films.ndc")
        """
        with locked(Path(path)):
            write(self._matcher, Path(path))

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of_matcher, (self._matcher,)

    def matcher(self) -> Matcher:
        """Return a snapshot of the catalog for matching. Later changes do not affect it."""
        return self._matcher

    def __len__(self) -> int:
        return self._matcher.size

    def __iter__(self) -> Iterator[Entry]:
        return entries_of(self._matcher)

    def __repr__(self) -> str:
        return f"<Catalog of {len(self):,} entries>"

    def get(self, entry_id: str) -> Entry | None:
        """Return the entry with this id, or None.

        Example:
            Catalog([Entry("Heat", id="f-103")]).get("f-103")
        """
        matcher = self._matcher
        return next(map(matcher.entry, matcher.rows_of([entry_id])), None)

    def add(self, *entries: str | Entry | Mapping[str, Any], type: str = ANY_NAME) -> list[Entry]:
        """Add entries, and return them. Each one replaces any entry with the same id.

        Args:
            entries: Names, `Entry` objects, or dicts with the columns of a catalog file.
            type: The kind of the entries that state none.

        Example:
            films.add("Oppenheimer", {"name": "Dune", "year": 2021}, type="film")
        """
        added = merge_by_id(_as_entries(entries, type))
        with self._lock:
            self._matcher = with_entries(self._matcher, added)
        return list(added.values())

    def remove(self, *entries: str | Entry) -> list[Entry]:
        """Remove entries, and return them.

        Args:
            entries: `Entry` objects, ids or names. A name removes every entry with that name.

        Raises:
            NamedropError: If one is not in the catalog. Then nothing is removed.

        Example:
            films.remove("Oppenheimer")
        """
        with self._lock:
            matcher = self._matcher
            rows: set[int] = set()
            for entry in entries:
                key = entry.id if isinstance(entry, Entry) else entry
                found = matcher.rows_of([key])
                if not found and not isinstance(entry, Entry):  # an entry's id may be another's name, as 300 is
                    found = matcher.rows_named(key)
                if not found:
                    raise NamedropError(f"the catalog has no entry with the id or name {key!r}: check its spelling")
                rows.update(found)
            self._matcher = Matcher(matcher.indexes, matcher.removed | rows)
        return [matcher.entry(row) for row in sorted(rows)]


def _as_entries(entries: Names, kind: str) -> Iterable[Entry]:
    if isinstance(entries, list | tuple) and all(isinstance(entry, str | Entry) for entry in entries):
        return (with_kind(entry, kind) if isinstance(entry, Entry) else Entry(entry, type=kind) for entry in entries)
    from namedrop.catalog.sources.objects import entries_in  # the readers are slow to import

    return entries_in(entries, kind)


_live: "weakref.WeakSet[Catalog]" = weakref.WeakSet()


def _renew_locks() -> None:
    """Give each catalog a new lock after a fork, since the child lacks the thread that may have held the old one."""
    for catalog in _live:
        catalog._lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_locks)
