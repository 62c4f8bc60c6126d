"""Compile inner loops with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from namedrop.extras import needs_extra

with needs_extra("nerit"):
    from numba import njit

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Keys = NDArray[np.uint64]
Rows = NDArray[np.int32]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Make Numba compile a function on first use, and cache the result on disk.

    Numba checks only a function's own file for changes: after editing a loop that another file
    calls, delete that file's `__pycache__`.
    """
    # These flags let `max` use vector instructions, and leave sums in their order.
    options: dict[str, Any] = {"nogil": True, "fastmath": {"nnan", "nsz"}}
    try:
        return cast(_Function, njit(cache=True, **options)(function))
    except RuntimeError:  # neither the package nor the user's cache folder can be written
        return cast(_Function, njit(**options)(function))
