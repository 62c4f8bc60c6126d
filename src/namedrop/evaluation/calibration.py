"""Whether scores are probabilities, and how to make them so."""

from collections.abc import Sequence

import numpy as np


def fit_calibration(scores: Sequence[float], truths: Sequence[bool]) -> tuple[float, ...]:
    """Return the slope and shift of the logit under which scores are probabilities (Platt scaling)."""
    clipped = np.clip(scores, 5e-4, 1 - 5e-4)
    inputs = np.column_stack([np.log(clipped / (1 - clipped)), np.ones(len(scores))])
    start = np.eye(inputs.shape[1])[0]
    weights = start.copy()
    for _ in range(50):  # Newton's method, held near the identity in case the posts are few
        chances = 1 / (1 + np.exp(-inputs @ weights))
        gradient = inputs.T @ (chances - truths) + (weights - start)
        weights -= 0.5 * np.linalg.solve((inputs.T * chances * (1 - chances)) @ inputs + np.eye(len(start)), gradient)
    return tuple(weights.round(3).tolist())


def calibration_error(scores: Sequence[float], truths: Sequence[bool], bins: int = 10) -> float:
    """The mean gap between score and share of truths, over bins of equal width."""
    which = np.minimum(np.multiply(scores, bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, np.subtract(scores, truths))).sum() / len(which))
