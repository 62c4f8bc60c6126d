"""Precision from a random sample."""

from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    accepted: int
    rejected: int
    skipped: int
    precision: float | None
    low: float
    high: float
    """With `low`, the 95% interval."""


def estimate(accepted: int, rejected: int, skipped: int, population: int) -> Estimate:
    """Hard cases get skipped, so the interval allows for all of them being wrong, or all right."""
    drawn, judged = accepted + rejected + skipped, accepted + rejected
    if not judged:
        return Estimate(0, 0, skipped, None, 0, 1)
    low, high = accepted / drawn, (accepted + skipped) / drawn
    if drawn < population:
        low, high = max(_wilson(low, drawn, -_Z), 0), min(_wilson(high, drawn, _Z), 1)
    return Estimate(accepted, rejected, skipped, accepted / judged, low, high)


def _wilson(share: float, count: int, z: float) -> float:
    spread = sqrt(share * (1 - share) / count + z * z / (4 * count * count))
    return (share + z * z / (2 * count) + z * spread) / (1 + z * z / count)
