"""Precision from a random sample."""

from typing import NamedTuple

from namedrop.reports.intervals import Z, wilson


class Estimate(NamedTuple):
    """The verdicts in a sample, and the precision that they give."""

    accepted: int
    rejected: int
    skipped: int
    precision: float | None
    low: float
    high: float
    """With `low`, the 95% interval."""


def estimate(accepted: int, rejected: int, skipped: int, population: int) -> Estimate:
    """Estimate the precision of `population` spans from the verdicts on a random sample of them.

    Hard cases get skipped, so the interval allows for all of those being wrong, or all right.
    """
    drawn, judged = accepted + rejected + skipped, accepted + rejected
    if not judged:
        return Estimate(0, 0, skipped, None, 0, 1)
    low, high = accepted / drawn, (accepted + skipped) / drawn
    if drawn < population:
        low, high = max(wilson(low, drawn, -Z), 0), min(wilson(high, drawn, Z), 1)
    return Estimate(accepted, rejected, skipped, accepted / judged, low, high)
