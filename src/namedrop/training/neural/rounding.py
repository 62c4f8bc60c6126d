"""Round weights to integers with the least harm."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Without VNNI, x86 adds two products in 16 bits: 2 * 255 * 63 fits, and 2 * 255 * 127 would saturate.
_WEIGHT_LIMIT = 63
_DAMPING_POWERS = (0.25, 0.4, 0.55, 0.7)
_LARGE_PRODUCT = 500_000  # weights: beside so many, the operation that damps costs next to nothing
FOUR_BIT_MIDDLE = 7.5
_FOUR_BIT_STEP = 0.35  # in standard deviations: about the best for 16 even levels on a bell curve


class Channels(NamedTuple):
    """What was seen of each input channel of a linear layer."""

    low: Floats
    high: Floats
    mean: Floats
    variance: Floats

    def input_range(self, damping: Floats) -> tuple[float, float]:
        """Return the range to quantize the damped input to. It includes 0."""
        return min(float((self.low / damping).min()), 0), max(float((self.high / damping).max()), 1e-3)


def choose_damping(seen: Channels, weights: Sequence[Floats]) -> Floats:
    """Return what to divide each input channel by, and to multiply its weights by, as in SmoothQuant.

    A few huge channels leave no precision for the rest of the input, and damping them takes
    precision from the weights. This picks the balance with the least expected error.
    """
    stacked = np.concatenate(weights)
    sizes, energies = np.abs(stacked), np.square(stacked).sum(0)

    def error(damping: Floats) -> float:
        least, greatest = seen.input_range(damping)
        from_inputs = ((greatest - least) / 255) ** 2 * (energies * damping**2).sum()
        from_weights = np.square((sizes * damping).max(1) / _WEIGHT_LIMIT).sum() * (seen.variance / damping**2).sum()
        return float(from_inputs + from_weights)

    peaks = np.maximum(np.maximum(-seen.low, seen.high), 1e-3)
    none = np.ones_like(peaks)
    best = min((np.maximum(peaks / np.median(peaks), 1) ** power for power in _DAMPING_POWERS), key=error)
    worthwhile = 0.75 if stacked.size > _LARGE_PRODUCT else 0.2
    return best if error(best) < worthwhile * error(none) else none


def round_linear(
    weights: Floats, bias: Floats, seen: Channels, damping: Floats
) -> tuple[NDArray[np.int8], Floats, Floats]:
    """Return integer weights, a scale for each output, and a bias that corrects the mean error."""
    damped = weights * damping
    scales = np.maximum(np.abs(damped).max(1, keepdims=True), 1e-8) / _WEIGHT_LIMIT
    codes = (damped / scales).round()
    return codes.astype(np.int8), scales[:, 0], bias + (weights - codes * scales / damping) @ seen.mean


def pack_four_bit(values: Floats) -> tuple[NDArray[np.uint8], Floats, Floats, Floats]:
    """Return codes two to a byte, a scale for each row, and a scale and a mean for each column."""
    means, scales = values.mean(0), values.std(0) + np.float32(1e-8)
    standard = (values - means) / scales
    row_scales = np.sqrt(np.square(standard).mean(1, keepdims=True)) * np.float32(_FOUR_BIT_STEP) + np.float32(1e-8)
    low, high = np.hsplit((standard / row_scales + FOUR_BIT_MIDDLE).round().clip(0, 15).astype(np.uint8), 2)
    return low | high << 4, row_scales, scales, means


def unpack_four_bit(packed: NDArray[np.uint8], row_scales: Floats, scales: Floats, means: Floats) -> Floats:
    """Undo `pack_four_bit`, apart from its rounding."""
    values: Floats = (np.hstack([packed & 15, packed >> 4]) - np.float32(FOUR_BIT_MIDDLE)) * row_scales * scales + means
    return values
