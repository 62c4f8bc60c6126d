"""Check by simulation how often the 95% intervals of corrected counts and of recall hold the true value."""

from itertools import product

import numpy as np

from namedrop.reports.intervals import ACCEPTED, REJECTED, UNJUDGED, recall, true_mentions

TRIALS = 1_000
SIZES = ((60, 40), (2_000, 1_000))
"""An entry's mentions and near misses."""


def reviewed(chance: np.random.Generator, size: int, right: float, judged: int, hard: float) -> tuple[int, np.ndarray]:
    """Return how many spans are true, and their verdicts after a random sample and a look at the `hard` share."""
    is_true = chance.random(size) < right
    score = is_true + chance.normal(0, 0.5, size)
    is_judged = (np.arange(size) < judged) | (score < np.quantile(score, hard))
    return int(is_true.sum()), np.where(is_judged, np.where(is_true, ACCEPTED, REJECTED), UNJUDGED)


def main() -> None:
    chance = np.random.default_rng(0)
    for hard in (0, 0.2):
        coverage = []
        for sizes, precision, missed, judged in product(SIZES, (0.6, 0.9, 0.99), (0.02, 0.3, 0.8), (20, 100)):
            covered = np.zeros(2)
            for _ in range(TRIALS):
                found, accepted = reviewed(chance, sizes[0], precision, judged, hard)
                lost, rejected = reviewed(chance, sizes[1], missed, judged, 0)
                total, share = true_mentions(accepted, rejected), recall(accepted, rejected)
                assert total and share
                covered += total.low <= found + lost <= total.high, share.low <= found / (found + lost) <= share.high
            coverage.append(covered / TRIALS)
        mean, least = np.mean(coverage, 0), np.min(coverage, 0)
        print(
            f"With the least certain {hard:.0%} judged too, over {len(coverage)} settings:"
            f" counts {mean[0]:.1%} (lowest {least[0]:.1%}), recall {mean[1]:.1%} (lowest {least[1]:.1%})"
        )


if __name__ == "__main__":
    main()
