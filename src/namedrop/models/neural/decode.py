"""From tag probabilities to spans, under BIO constraints, for many posts at once.

Tag 0 is outside. Type `t` begins with tag `2t + 1` and goes on with `2t + 2`.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def logistic(logits: NDArray[np.floating]) -> NDArray[np.floating]:
    """Turn logits into probabilities. This form uses tanh, because exp can overflow."""
    chances: NDArray[np.floating] = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances


def calibrated(logits: Floats, slope: float, shift: float | Sequence[float]) -> list[float]:
    """Turn logits into calibrated probabilities, to three decimals."""
    probabilities: list[float] = logistic(slope * logits.astype(float) + shift).round(3).tolist()
    return probabilities


def decode(
    probabilities: Floats,
    lengths: Sequence[int],
    boosts: Sequence[float],
    calibration: Sequence[float],
    other_types: float = 0.0,
) -> Iterator[tuple[int, int, int, int, float]]:
    """Yield the `(post, first, stop, type, score)` of each span. The posts' words lie end to end.

    `boosts` multiply the odds of beginning and of going on, so that doubtful names get a score too. `other_types` is
    the share of their probability that counts for a span, so that a clear name of an unclear type is not lost.
    """
    weights = probabilities * np.array([1, *boosts * (probabilities.shape[1] // 2)], np.float32)
    tags = weights.argmax(1)
    if not tags.any():
        return iter(())
    ends = np.cumsum(lengths)
    starts = ends - lengths
    before = np.append(0, tags[:-1])
    before[starts[starts < len(tags)]] = 0
    orphans = np.flatnonzero((tags > 0) & (tags % 2 == 0) & (before != tags) & (before != tags - 1))
    for post in set(ends.searchsorted(orphans, "right").tolist()):
        tags[starts[post] : ends[post]] = _best_path(np.log(weights[starts[post] : ends[post]] + 1e-30))

    firsts = np.flatnonzero(tags % 2 == 1)
    if not len(firsts):
        return iter(())
    breaks = np.append(np.flatnonzero((tags == 0) | (tags % 2 == 1)), len(tags))
    stops = breaks[breaks.searchsorted(firsts, "right")]
    posts = ends.searchsorted(firsts, "right")
    # A span is as sure as its least sure word, and as the fact that it ends where it does.
    own = probabilities[np.arange(len(tags)), tags]
    any_type = np.where(tags % 2, probabilities[:, 1::2].sum(1), probabilities[:, 2::2].sum(1))
    chosen = np.where(tags > 0, own + other_types * (any_type - own), 1)
    going_on = probabilities[np.minimum(stops, len(tags) - 1), tags[firsts] + 1] * (stops < ends[posts])
    sureness = np.minimum(np.minimum.reduceat(chosen, firsts), 1 - going_on).clip(1e-5, 1 - 1e-5)
    scores = calibrated(np.log(sureness / (1 - sureness)), *calibration)
    columns = (posts, firsts - starts[posts], stops - starts[posts], tags[firsts] // 2)
    return zip(*(column.tolist() for column in columns), scores, strict=True)


def _best_path(scores: Floats) -> list[int]:
    """Run the Viterbi algorithm, with the one rule that an inside tag follows a tag of its type."""
    totals = scores.copy()
    totals[0, 2::2] = -np.inf
    for word in range(1, len(totals)):
        previous = totals[word - 1] - totals[word - 1].max()
        totals[word, 2::2] += np.maximum(previous[1::2], previous[2::2])
    path, tag = [], 0
    for row in totals[::-1].tolist():
        tag = tag - (row[tag - 1] >= row[tag]) if tag and tag % 2 == 0 else row.index(max(row))
        path.append(tag)
    return path[::-1]
