"""Turn the system's errors into ones that name the catalog."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from namedrop.errors import NamedropError


@contextmanager
def explaining_os_errors(path: Path, verb: str) -> Iterator[None]:
    """Raise `NamedropError` for an `OSError` in the block. `verb` is "read" or "write"."""
    try:
        yield
    except OSError as error:
        raise NamedropError(
            f"cannot {verb} the catalog {path} ({error.strerror or error}): check its path, permissions and disk"
        ) from error
