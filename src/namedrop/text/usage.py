"""How often a word or a short phrase is used, how often in lower case, and how many names hold it.

The table is keyed by the checksum of the folded letters, so "New York" and "#newyork" share a row.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from math import log10
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

USAGE_FILE = Path(__file__).with_name("usage.npz")
LONGEST_PHRASE = 4
ZIPF_STEPS = 20
SHARE_STEPS = 50
BEARER_STEPS = 10

_ALL_WORDS = 9
_UNSEEN_PAIR = 2.3
"""A pair that the table lacks is no more frequent than this."""


class Usage(NamedTuple):
    """How one word or phrase is used."""

    zipf: float
    """The base-10 logarithm of its uses in a billion words: 7 for "the", 5 for "heat" and 3 for "goblet"."""
    lower_share: float
    """The share of its uses, inside a sentence, that have no capital."""
    log_bearers: float
    """The logarithm of one more than the number of well-known names that hold it: 7 for "john", 0 for "zlatan"."""

    @property
    def lower_zipf(self) -> float:
        """The Zipf frequency of its uses in lower case, which are seldom names."""
        return self.zipf + log10(max(self.lower_share, 1 / SHARE_STEPS))


UNKNOWN = Usage(1.5, 0.2, 0)


@cache
def _table() -> tuple[NDArray[np.uint32], NDArray[np.uint8], NDArray[np.uint8], NDArray[np.uint8]]:
    with np.load(USAGE_FILE) as table:
        return table["checksums"], table["zipfs"], table["lower_shares"], table["bearers"]


@lru_cache(maxsize=1 << 16)
def usage(folded: str) -> Usage:
    """Look up folded letters, written without spaces."""
    checksums, zipfs, shares, bearers = _table()
    checksum = crc32(folded.encode())
    row = bisect_left(checksums.data, checksum)
    if row == len(checksums) or checksums.data[row] != checksum:
        return UNKNOWN
    return Usage(zipfs.data[row] / ZIPF_STEPS, shares.data[row] / SHARE_STEPS, bearers.data[row] / BEARER_STEPS)


def lower_case_zipfs(encoded: Iterable[bytes]) -> NDArray[np.floating]:
    """Return the Zipf frequency in lower case of many folded keys, given as UTF-8."""
    checksums, zipfs, shares, _ = _table()
    wanted = np.fromiter(map(crc32, encoded), np.uint32)
    rows = np.minimum(checksums.searchsorted(wanted), len(checksums) - 1)
    known = zipfs[rows] / ZIPF_STEPS + np.log10(np.maximum(shares[rows], 1) / SHARE_STEPS)
    return np.where(checksums[rows] == wanted, known, UNKNOWN.zipf)


def phrase_zipf(words: Sequence[str]) -> float:
    """Estimate the Zipf frequency of folded words in a row, which can be far below zero.

    Each word's chance comes from the longest known phrase that ends with it.
    """
    zipf = usage(words[0]).zipf
    for stop in range(2, len(words) + 1):
        for first in range(max(stop - LONGEST_PHRASE, 0), stop - 1):
            before, phrase = usage("".join(words[first : stop - 1])), usage("".join(words[first:stop]))
            if phrase is not UNKNOWN and before is not UNKNOWN:
                zipf += min(phrase.zipf - before.zipf, 0)
                break
        else:
            zipf += min(usage(words[stop - 1]).zipf - _ALL_WORDS, _UNSEEN_PAIR - usage(words[stop - 2]).zipf)
    return zipf


def rarity(words: Iterable[str]) -> float:
    """Return how unlikely folded words are to occur by chance, as the powers of ten against each of them."""
    return sum(_ALL_WORDS - usage(word).zipf for word in words)
