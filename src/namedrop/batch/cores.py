"""Use each core once. This imports nothing heavy, since it must act before NumPy loads."""

import gc
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_OBJECTS_BETWEEN_COLLECTIONS = 500_000  # more than a batch holds, and a batch makes almost no cycles


def available_cores() -> int:
    """Return the number of cores that this process may run on, within its container's quota."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, _CPU_QUOTA.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


@contextmanager
def without_overheads() -> Iterator[None]:
    """Make garbage collection rare inside the block, and stop libraries that load in it from starting thread pools."""
    added = {name: value for name, value in _ONE_THREAD.items() if name not in os.environ}
    thresholds = gc.get_threshold()
    os.environ.update(added)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        for name in added:
            os.environ.pop(name, None)
