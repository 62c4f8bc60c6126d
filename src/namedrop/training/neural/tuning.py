"""Search a grid for the decoder's boosts and the thresholds that score best."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from namedrop.models.neural.model import Tuning

BOOSTS = [(begin, inside) for begin in (1.5, 2.5, 4.0) for inside in (1.0, 1.5, 2.5)]
_THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)


def best_threshold(
    start: Tuning, field: str, f1: Callable[[Tuning], float], boosts: Sequence[Sequence[float]] = ()
) -> Tuning:
    """Return the tuning with the highest F1, by varying one threshold and trying further `boosts`. A tie keeps `start`.

    `field` is "tag_threshold" or "find_threshold".
    """
    grid = (replace(start, boosts=pair, **{field: cut}) for pair in (start.boosts, *boosts) for cut in _THRESHOLDS)  # type: ignore[arg-type]
    return max((start, *grid), key=f1)
