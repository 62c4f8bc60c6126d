"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from namedrop.errors import NamedropError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into an error that says which extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "namedrop").startswith("namedrop"):
            raise
        raise NamedropError(
            f'{error.name} is not installed: run `pip install ".[{extra}]"` in a clone of namedrop'
        ) from error
