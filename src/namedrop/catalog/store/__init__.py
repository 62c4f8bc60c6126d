"""Open a live catalog from its files, and change a compiled one safely."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.files.compiled import read_compiled
from namedrop.catalog.files.os_errors import explaining_os_errors
from namedrop.catalog.files.save import has_content, locked, write
from namedrop.catalog.matcher import Matcher
from namedrop.errors import NamedropError
from namedrop.tables.record import BadRecord

_log = logging.getLogger(__name__)


def load_named_rows(paths: Sequence[Path], kind: str | None, encoding: str | None = None) -> Catalog:
    """Load catalog files, and skip the rows that have no name. Any other malformed row is an error."""
    first, count = None, 0

    def skip(row: BadRecord) -> None:
        from namedrop.catalog.sources.columns import is_nameless

        nonlocal first, count
        if not is_nameless(row):
            raise NamedropError(f"{row}: fix or remove that record")
        first, count = first or row, count + 1

    catalog = Catalog.load(*paths, type=kind, encoding=encoding, on_bad=skip)
    if first:
        _log.warning("Skipped %s catalog row(s) with no name. The first is %s", f"{count:,}", first)
    return catalog


@contextmanager
def editing(path: str | os.PathLike[str]) -> Iterator[Catalog]:
    """Yield the compiled catalog at `path`, or an empty one, while other writers wait.

    The changes are on disk when the block ends. If it raises, the file stays as it was.
    """
    with locked(path := Path(path)):
        with explaining_os_errors(path, "read"):
            stored = read_compiled(path) if has_content(path) else None
        catalog = Catalog() if stored is None else Catalog._of_matcher(Matcher(stored.indexes, stored.removed))
        before = catalog.matcher()
        yield catalog
        if stored is None or stored.was_rebuilt or catalog.matcher() is not before:
            write(catalog.matcher(), path)
