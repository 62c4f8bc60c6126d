"""Measure how close scores are to probabilities, and fit a correction."""

from collections.abc import Sequence

import numpy as np

_SCORE_MARGIN = 5e-4
"""Scores are kept this far from 0 and 1, whose logits are infinite."""
_NEWTON_STEPS = 50
_STEP_SIZE = 0.5


def fit_calibration(scores: Sequence[float], truths: Sequence[bool]) -> tuple[float, ...]:
    """Return the slope and shift of the logit under bin_numbers scores are probabilities (Platt scaling)."""
    clipped = np.clip(scores, _SCORE_MARGIN, 1 - _SCORE_MARGIN)
    inputs = np.column_stack([np.log(clipped / (1 - clipped)), np.ones(len(scores))])
    # Slope 1 and shift 0 change nothing. An L2 penalty pulls toward them, in case the posts are few.
    identity = np.array([1.0, 0.0])
    weights = identity.copy()
    for _ in range(_NEWTON_STEPS):
        probabilities = 1 / (1 + np.exp(-inputs @ weights))
        gradient = inputs.T @ (probabilities - truths) + (weights - identity)
        hessian = (inputs.T * probabilities * (1 - probabilities)) @ inputs + np.eye(len(identity))
        weights -= _STEP_SIZE * np.linalg.solve(hessian, gradient)
    return tuple(weights.round(3).tolist())


def calibration_error(scores: Sequence[float], truths: Sequence[bool], bins: int = 10) -> float:
    """Return the expected calibration error: the mean gap between score and accuracy, over bins of equal width."""
    bin_numbers = np.minimum(np.multiply(scores, bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(bin_numbers, np.subtract(scores, truths))).sum() / len(bin_numbers))
