"""Estimates from the random samples of a review, with 95% intervals."""

from collections.abc import Iterable
from math import hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

VERDICTS = (None, "accept", "reject", "skip")
UNJUDGED, ACCEPTED, REJECTED, SKIPPED = range(len(VERDICTS))
"""Indexes into `VERDICTS`. A span is due until it has a verdict."""

Z = NormalDist().inv_cdf(0.975)


class Interval(NamedTuple):
    """An estimate, with the ends of its interval."""

    value: float
    low: float
    high: float


def draws(spans: int, *, near_misses: bool) -> NDArray[np.float64]:
    """Give each of a file's entities, or each of its near misses, the number that orders a random sample."""
    # RandomState's numbers are the same in every NumPy, and a span keeps its own when the file grows.
    return np.random.RandomState(int(near_misses)).random_sample(spans)


def wilson(share: float, count: float, z: float) -> float:
    """Return one end of Wilson's interval: the low one for a negative `z`."""
    spread = sqrt(share * (1 - share) / count + z * z / (4 * count * count))
    return (share + z * z / (2 * count) + z * spread) / (1 + z * z / count)


def right_among(verdicts: NDArray[np.integer]) -> Interval | None:
    """Estimate how many spans are right, from their verdicts in the order of the draw. None if there is no sample.

    The sample ends at the first span with no verdict, since those judged after it were not drawn at random. They
    only bound the answer. A skipped span counts as wrong for the low end, and as right for the high end.
    """
    size, due = len(verdicts), np.flatnonzero(verdicts == UNJUDGED)
    drawn = int(due[0]) if len(due) else size
    _, right, wrong, skipped = np.bincount(verdicts[:drawn], minlength=len(VERDICTS)).tolist()
    if size and not right + wrong:
        return None
    least, most = int((verdicts == ACCEPTED).sum()), int((verdicts != REJECTED).sum())
    value = min(max(size * right / (right + wrong or 1), least), most)
    if drawn == size:
        return Interval(value, least, most)
    # Drawing without replacement is as good as a larger sample. Half a span each way keeps small samples covered.
    effective_size = drawn * (size - 1) / (size - drawn)
    low = size * wilson(max(right - 0.5, 0) / drawn, effective_size, -Z)
    high = size * wilson(min(right + skipped + 0.5, drawn) / drawn, effective_size, Z)
    return Interval(value, min(max(low, least), value), max(min(high, most), value))


def total(parts: Iterable[Interval]) -> Interval:
    """Add independent estimates. Their errors on each side add as squares."""
    value = below = above = 0.0
    for part in parts:
        value += part.value
        below, above = hypot(below, part.value - part.low), hypot(above, part.high - part.value)
    return Interval(value, value - below, value + above)


def true_mentions(accepted: NDArray[np.integer], missed: NDArray[np.integer]) -> Interval | None:
    """Estimate how many candidates are true, from the verdicts on the accepted ones and on the near misses.

    Where just one of the two has a sample, the other's unjudged spans keep the model's answer, which may be wrong.
    """
    found = right_among(accepted), right_among(missed)
    if not any(part and len(verdicts) for part, verdicts in zip(found, (accepted, missed), strict=True)):
        return None
    sampled = total(part for part in found if part)
    if all(found):
        return sampled
    rest = missed if found[0] else accepted
    least, most = int((rest == ACCEPTED).sum()), int((rest != REJECTED).sum())
    return Interval(sampled.value + (least if found[0] else most), sampled.low + least, sampled.high + most)


def recall(accepted: NDArray[np.integer], missed: NDArray[np.integer]) -> Interval | None:
    """Estimate the share of the true candidates that were accepted. None until both kinds have a sample."""
    found, lost = right_among(accepted), right_among(missed)
    if not (found and lost and found.value + lost.value):
        return None
    low = found.low / (found.low + lost.high) if lost.high else 1.0
    high = found.high / (found.high + lost.low) if found.high else 0.0
    return Interval(found.value / (found.value + lost.value), low, high)
