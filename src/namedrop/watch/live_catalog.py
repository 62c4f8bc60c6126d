"""Catalog files that are loaded again when they change."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.store import load_named_rows
from namedrop.errors import NamedropError

_SETTLING_SECONDS = 0.2
_SETTLING_ROUNDS = 25

_log = logging.getLogger(__name__)


class LiveCatalog:
    """A catalog that follows the changes to its files."""

    def __init__(self, paths: Sequence[Path], kind: str | None) -> None:
        self._paths, self._kind = paths, kind
        self._loaded = self._stamps()
        self._catalog = load_named_rows(paths, kind)

    def current(self) -> Catalog:
        """Return the catalog, reloaded if its files changed. While they cannot be read, return the last good one."""
        if (stamps := self._stamps()) == self._loaded:
            return self._catalog
        # An editor may save in several writes, and half a list would miss posts. The stream can wait.
        for _ in range(_SETTLING_ROUNDS):
            time.sleep(_SETTLING_SECONDS)
            self._loaded, stamps = stamps, self._stamps()
            if stamps == self._loaded:
                break
        try:
            self._catalog = load_named_rows(self._paths, self._kind)
            _log.warning("The catalog changed. Entries: %d", len(self._catalog))
        except NamedropError as error:
            _log.warning("Keeping the catalog as it was: %s", error)
        return self._catalog

    def _stamps(self) -> list[tuple[int, ...] | None]:
        return [
            file_stamp(file)
            for path in self._paths
            for file in (sorted(path.rglob("*.*")) if path.is_dir() else [path])
        ]


def file_stamp(path: Path) -> tuple[int, ...] | None:
    """Return a value that changes whenever the file does, or None if the path is not a file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino) if path.is_file() else None
