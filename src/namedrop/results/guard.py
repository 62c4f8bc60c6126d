"""Output never overwrites an input."""

import os
import stat
import sys
from collections.abc import Iterable
from typing import IO, Any

from namedrop.errors import NamedropError

_PathOrDash = str | os.PathLike[str]


def refuse_overwrite(output: _PathOrDash, inputs: Iterable[_PathOrDash]) -> None:
    """Raise `NamedropError` if the output is one of the inputs.

    Links and other spellings of a path count as that file, and so does `-` when the shell has redirected it.
    """
    if (written := _regular_file(output, sys.stdout)) is None:
        return
    for source in inputs:
        if (read := _regular_file(source, sys.stdin)) is not None and os.path.samestat(written, read):
            name = "standard input" if source == "-" else source
            raise NamedropError(f"the output would overwrite the input {name}: write to another file")


def _regular_file(path: _PathOrDash, standard: IO[Any]) -> os.stat_result | None:
    try:
        status = os.stat(standard.fileno() if path == "-" else path)  # noqa: PTH116
    except (OSError, ValueError, AttributeError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None
