"""The paper's five feature templates. A feature is known by a 64-bit hash, so no strings are built."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedrop.errors import NamedropError
from namedrop.models.nerit.compiled import Ints, Keys, Rows, compiled

MAX_REACH = 20
"""The longest n-gram, and the widest context."""

_TOKEN, _NGRAM, _MESSAGE_LENGTH, _WORD_LENGTH, _POSITION, _CONTEXT = range(1, 7)
_MESSAGE_BINS = (5, 10, 15, 20, 30, 50)
_WORD_BINS = (1, 2, 3, 4, 6, 8, 12, 20)
_POSITION_BINS = 5
_FIRST_WORD, _LAST_WORD, _FIRST_POSITION_BIN = range(3)
_BINNED_FEATURES = 3
"""For each word: the post's length, its own length, and its position."""
_SPACE = ord(" ")
_WORD_REPEATS = 2
"""Token and context features are listed this many times, or a word's dozens of n-grams would outweigh them."""


@dataclass(frozen=True)
class Templates:
    """Which feature templates are on, and how far they reach."""

    token: bool = True
    ngrams: int = 7
    """Character n-grams of every length up to this. A word's two edges count as characters."""
    context: int = 1
    """How many words on each side."""
    length: bool = True
    """The binned lengths of the post and of the word."""
    position: bool = True
    """First word, last word, or which fifth of the post."""

    def __post_init__(self) -> None:
        if not (0 <= self.ngrams <= MAX_REACH and 0 <= self.context <= MAX_REACH):
            raise NamedropError(f"ngrams is {self.ngrams} and context {self.context}: choose from 0 to {MAX_REACH}")
        if not any(vars(self).values()):
            raise NamedropError("every feature template is off: switch at least one on")


class Features(NamedTuple):
    """The feature hashes of a batch of posts.

    Post `p` has the words from `posts[p]` to `posts[p + 1]`, and word `w` has `keys[words[w] : words[w + 1]]`.
    """

    posts: Ints
    words: Ints
    keys: Keys


def extract(posts: Sequence[Sequence[str]], templates: Templates) -> Features:
    """Return the features of each post's words. A word must hold no spaces."""
    joined = " ".join(chain([""], chain.from_iterable(posts), [""]))
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    bounds = np.cumsum([0, *map(len, posts)], dtype=np.int64)
    spaces = np.flatnonzero(codes == _SPACE)
    token, ngrams, context, length, position = map(int, vars(templates).values())
    keys_per_word = ngrams + _WORD_REPEATS * (2 * context + 1) + _BINNED_FEATURES
    keys = np.empty(len(codes) * ngrams + len(spaces) * keys_per_word, np.uint64)
    words = np.zeros(len(spaces), np.int64)
    _fill(codes, spaces, bounds, token, ngrams, context, length, position, words, keys)
    return Features(bounds, words, keys[: words[-1]])


@compiled
def _mix(key: int | np.uint64, value: int | np.integer) -> np.uint64:
    """Hash a value into a key."""
    mixed = (np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(value)) * np.uint64(0xBF58476D1CE4E5B9)
    return mixed ^ (mixed >> np.uint64(32))


@compiled
def _bin(value: int, edges: tuple[int, ...]) -> int:
    """Return the number of edges that the value is above."""
    above = 0
    for edge in edges:
        above += value > edge
    return above


@compiled
def _word_hashes(codes: NDArray[np.uint32], spaces: Ints) -> Keys:
    hashes = np.empty(len(spaces), np.uint64)
    for word in range(len(spaces) - 1):
        key = np.uint64(_TOKEN)
        for at in range(spaces[word] + 1, spaces[word + 1]):
            key = _mix(key, codes[at])
        hashes[word] = key
    return hashes


@compiled
def _fill(
    codes: NDArray[np.uint32], spaces: Ints, posts: Ints,
    token: int, ngrams: int, context: int, length: int, position: int,
    words: Ints, keys: Keys,
) -> None:  # fmt: skip
    """Write each word's features into `keys`, and where they end into `words`."""
    hashes = _word_hashes(codes, spaces)
    count = 0
    for post in range(len(posts) - 1):
        first, stop = posts[post], posts[post + 1]
        for word in range(first, stop):
            before, after = spaces[word], spaces[word + 1]
            if token:
                keys[count : count + _WORD_REPEATS] = hashes[word]
                count += _WORD_REPEATS
            for start in range(before, after):
                key = np.uint64(_NGRAM)
                for at in range(start, min(start + ngrams, after + 1)):
                    key = _mix(key, codes[at])
                    keys[count] = key
                    count += at > before  # an edge alone says nothing
            for near in range(word - context, word + context + 1):
                if near != word:
                    neighbour = hashes[near] if first <= near < stop else np.uint64(0)
                    keys[count : count + _WORD_REPEATS] = _mix(_CONTEXT + MAX_REACH + near - word, neighbour)
                    count += _WORD_REPEATS
            if length:
                keys[count] = _mix(_MESSAGE_LENGTH, _bin(stop - first, _MESSAGE_BINS))
                keys[count + 1] = _mix(_WORD_LENGTH, _bin(after - before - 1, _WORD_BINS))
                count += 2
            if position:
                share = _FIRST_POSITION_BIN + _POSITION_BINS * (word - first) // (stop - first)
                keys[count] = _mix(
                    _POSITION, _FIRST_WORD if word == first else _LAST_WORD if word == stop - 1 else share
                )
                count += 1
            words[word + 1] = count


class FeatureIndex:
    """A hash table that numbers the distinct keys in order of first appearance."""

    def __init__(self, keys: Keys) -> None:
        self._slots = np.full(2 << len(keys).bit_length(), -1, np.int32)
        distinct = np.empty(len(keys), np.uint64)
        _, count = _look_up(keys, self._slots, distinct, True)
        self.keys = distinct[:count].copy()

    def rows(self, keys: Keys) -> Rows:
        """Return each key's number, or -1 for an unknown key."""
        rows, _ = _look_up(keys, self._slots, self.keys, False)
        return rows


@compiled
def _look_up(keys: Keys, slots: Rows, known: Keys, add: bool) -> tuple[Rows, int]:
    """Return each key's number and how many keys were added, by linear probing. It adds new keys only if `add`."""
    rows = np.empty(len(keys), np.int32)
    mask, added = len(slots) - 1, 0
    for at in range(len(keys)):
        slot = np.int64(keys[at]) & mask
        while slots[slot] >= 0 and known[slots[slot]] != keys[at]:
            slot = (slot + 1) & mask
        if add and slots[slot] < 0:
            slots[slot], known[added] = added, keys[at]
            added += 1
        rows[at] = slots[slot]
    return rows, added
