"""Hash any stretch of a run of letters in constant time, for whole arrays of stretches at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Indices = NDArray[np.intp]

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 1 << 64)
_MIX = np.uint64(0xD6E8FEB86659FD93)

EDGE = 4
"""So many letters at each end of a key go into the filter that most stretches fail."""


def code_points(text: str) -> NDArray[np.uint32]:
    """Return the text as an array, with any lone surrogates."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _powers(count: int) -> tuple[Hashes, Hashes]:
    """Return the weight of each position, and what moves a sum that starts there to the start."""
    inverses = np.full(count, _INVERSE, np.uint64).cumprod() * np.uint64(_BASE * _BASE % (1 << 64))
    return np.full(count, _BASE, np.uint64).cumprod(), inverses


_SHORT = 4096
_SHORT_POWERS = _powers(_SHORT)


class Letters:
    """Polynomial hashes modulo 2**64, from prefix sums."""

    def __init__(self, codes: NDArray[np.uint32]) -> None:
        size = len(codes) + 1
        self._codes = codes
        powers, self._inverses = _SHORT_POWERS if size <= _SHORT else _powers(size)
        self._sums = np.zeros(size, np.uint64)
        (powers[: size - 1] * codes).cumsum(out=self._sums[1:])

    def hash(self, starts: Indices, ends: Indices) -> Hashes:
        """Hash each stretch."""
        return (self._sums[ends] - self._sums[starts]) * self._inverses[starts]

    def hash_with_ending(self, starts: Indices, ends: Indices, endings: Hashes) -> Hashes:
        """Hash each stretch as if other letters, given by their own hash, came after it."""
        lengths = (ends - starts).astype(np.uint64)
        shifted: Hashes = np.power(np.uint64(_BASE), lengths) * endings
        return self.hash(starts, ends) + shifted

    def edge_hash(self, starts: Indices) -> Hashes:
        """Hash `EDGE` letters from each start, or as many as there are."""
        starts = np.maximum(starts, 0)
        return self.hash(starts, np.minimum(starts + EDGE, len(self._sums) - 1)) * _MIX

    def typo_hashes(self, starts: Indices, ends: Indices, lengths: Indices) -> Hashes:
        """Return three hashes for each stretch, read as a key of the given length with a third left out.

        One typo spoils at most two of them. The thirds overlap by a letter, for swapped pairs,
        and the first letter always counts.
        """
        third = lengths // 3
        heads = np.array([np.ones_like(third), third, 2 * third])
        tails = np.array([lengths - third - 1, lengths - 2 * third - 1, 0 * third])
        return (self.hash(starts, starts + heads) + lengths.astype(np.uint64)) * _MIX + self.hash(ends - tails, ends)

    def parities(self, starts: Indices, ends: Indices) -> NDArray[np.uint32]:
        """Return a bit for each letter that occurs an odd number of times. One typo flips at most two."""
        running = np.zeros(len(self._sums), np.uint32)
        np.bitwise_xor.accumulate(1 << (self._codes & 31), out=running[1:])
        return running[starts] ^ running[ends]


def laid_end_to_end(texts: list[str]) -> tuple[Letters, Indices, Indices]:
    """Return the texts as one run of letters, with where each starts and ends."""
    lengths = np.fromiter(map(len, texts), np.intp, len(texts))
    ends = lengths.cumsum()
    return Letters(code_points("".join(texts))), ends - lengths, ends


def hash_texts(texts: list[str]) -> Hashes:
    """Hash each text whole."""
    letters, starts, ends = laid_end_to_end(texts)
    return letters.hash(starts, ends)


def where(flags: NDArray[Any]) -> Indices:
    """Return the places of the true values. For one post, the wrapping of `np.flatnonzero` costs more than its work."""
    return flags.nonzero()[0]


def expand(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Flatten ranges. For every number in each range, return which range it is in, and the number."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (starts - (counts.cumsum() - counts))[owners]
