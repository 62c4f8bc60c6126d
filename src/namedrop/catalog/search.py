"""Look up every stretch of a stream in an index: exactly, with another ending, and with a typo."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from namedrop.catalog.candidate import Change
from namedrop.catalog.endings import ENDINGS, LONGEST_ENDING
from namedrop.catalog.hashing import EDGE, Indices
from namedrop.catalog.index import SHORTEST_TYPO_KEY, Index, find_sorted, length_bits
from namedrop.catalog.stream import Stream
from namedrop.text.common import EVERYDAY, is_common, rank

_LONG_NAME = 13
"""From so many letters in three or more words, a typo may be two letters, and may spell a real word."""

_MAX_TYPO_WORDS = 10
_SHORT_WORD = 6
_SHORTEST_STEM = 3
_ANY_LENGTH = ~np.uint64(0)


class Hits(NamedTuple):
    firsts: Indices
    stops: Indices
    keys: NDArray[np.uint32]
    changes: Indices


_NO_HITS = Hits(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0, np.uint32), np.zeros(0, np.intp))


def search(stream: Stream, index: Index, *, with_endings: bool) -> Hits:
    bounds = stream.bounds
    head_lengths = index.key_lengths(0, stream.letters.edge_hash(bounds))
    tail_lengths = index.key_lengths(1, stream.letters.edge_hash(bounds - EDGE))
    found = [_NO_HITS]
    for firsts, stops in stream.stretches(int(index.longest_key[0]) + (LONGEST_ENDING if with_endings else 2)):
        lengths = bounds[stops] - bounds[firsts]
        heads, tails, bits = head_lengths[firsts], tail_lengths[stops], length_bits(lengths)
        likely = np.flatnonzero((lengths < EDGE) | (heads & tails & bits != 0))
        which, places = find_sorted(
            index.exact_hashes, stream.letters.hash(bounds[firsts[likely]], bounds[stops[likely]])
        )
        exact = likely[which]
        found.append(Hits(firsts[exact], stops[exact], index.exact_keys[places], np.full(len(exact), Change.NONE)))

        if with_endings:
            # An ending leaves the start of a key whole, unless the key is very short.
            shorter = (bits << np.uint64(2)) - (bits >> np.uint64(LONGEST_ENDING)).clip(1)
            is_short = (
                (lengths <= _SHORT_WORD) & (lengths >= EDGE) & (stream.standouts[stops] > stream.standouts[firsts])
            )
            inflected = np.flatnonzero((heads & shorter != 0) | is_short)
            inflected = inflected[stream.opens_word[firsts[inflected]] & stream.opens_word[stops[inflected]]]
            found.append(_with_endings(stream, index, firsts[inflected], stops[inflected]))

        # A slip leaves one end of a key whole, except in the middle of a short one.
        key_lengths = np.where(
            (lengths <= 2 * EDGE + 1) & (stream.words[stops - 1] == stream.words[firsts]), _ANY_LENGTH, heads | tails
        )
        near = (lengths >= SHORTEST_TYPO_KEY - 1) & (key_lengths & (bits >> np.uint64(2)) * np.uint64(31) != 0)
        near = np.flatnonzero(near)
        near = near[stream.opens_word[firsts[near]] & stream.opens_word[stops[near]]]
        found.append(_typos(stream, index, firsts[near], stops[near], key_lengths[near]))
    return Hits(*map(np.concatenate, zip(*found, strict=True)))


def _with_endings(stream: Stream, index: Index, firsts: Indices, stops: Indices) -> Hits:
    if not len(firsts):
        return _NO_HITS
    ends = stream.bounds[stops]
    cuts = ends - np.arange(1, LONGEST_ENDING + 1)[:, None]
    word_starts = stream.bounds[stream.words.searchsorted(stream.words[stops - 1])]
    sizes, tried = np.nonzero(cuts - word_starts >= _SHORTEST_STEM)
    cuts = cuts[sizes, tried]
    which, endings = find_sorted(ENDINGS.written_hashes, stream.letters.hash(cuts, ends[tried]))
    tried = tried[which]
    hashes = stream.letters.hash_with_ending(stream.bounds[firsts[tried]], cuts[which], ENDINGS.base_hashes[endings])
    which, places = find_sorted(index.exact_hashes, hashes)
    changes = np.where(ENDINGS.are_plural[endings[which]], Change.PLURAL, Change.ENDING)
    return Hits(firsts[tried[which]], stops[tried[which]], index.exact_keys[places], changes)


def _typos(stream: Stream, index: Index, firsts: Indices, stops: Indices, key_lengths: NDArray[np.uint64]) -> Hits:
    starts, ends = stream.bounds[firsts], stream.bounds[stops]
    words = stream.words[stops - 1] - stream.words[firsts] + 1
    is_long = (words >= 3) & (ends - starts >= _LONG_NAME)
    slack = np.arange(-2, 3)[:, None]
    lengths = ends - starts + slack
    possible = (key_lengths & length_bits(lengths) != 0) & (lengths >= SHORTEST_TYPO_KEY) & (words <= _MAX_TYPO_WORDS)
    slacks, tried = np.nonzero(possible & (np.abs(slack) <= 1 + is_long))
    if not len(tried):
        return _NO_HITS
    hashes = stream.letters.typo_hashes(starts[tried], ends[tried], lengths[slacks, tried]).ravel()
    which, places = find_sorted(index.typo_hashes, hashes)
    if not len(which):
        return _NO_HITS
    stretches, keys = tried[which % len(tried)], index.typo_keys[places]
    flipped = np.bitwise_count(stream.letters.parities(starts, ends)[stretches] ^ index.key_parities[keys])
    pairs = np.unique((stretches << 32 | keys)[flipped <= 2 + 2 * is_long[stretches]])
    stretches, keys = pairs >> 32, pairs.astype(np.uint32)

    folded = stream.folded
    distances = np.array(
        [
            OSA.distance(folded[start:end], key, score_cutoff=2)
            for start, end, key in zip(
                starts[stretches].tolist(), ends[stretches].tolist(), index.keys(keys), strict=True
            )
        ],
        np.intp,
    )
    close = (distances > 0) & (distances <= 1 + is_long[stretches])
    stretches, keys = stretches[close], keys[close]
    plausible = [
        _is_slip(stream, first, stop, key, is_long=long)
        for first, stop, long, key in zip(
            firsts[stretches].tolist(),
            stops[stretches].tolist(),
            is_long[stretches].tolist(),
            index.keys(keys),
            strict=True,
        )
    ]
    stretches, keys = stretches[plausible], keys[plausible]
    return Hits(firsts[stretches], stops[stretches], keys, np.full(len(keys), Change.TYPO))


def _is_slip(stream: Stream, first: int, stop: int, key: str, *, is_long: bool) -> bool:
    """Whether a near miss reads as a mistyped name, and not as other words or another number."""
    cuts = stream.bounds[first : stop + 1][stream.opens_word[first : stop + 1]].tolist()
    words = [stream.folded[start:end] for start, end in pairwise(cuts)]
    written = "".join(words)
    if [*filter(str.isdigit, written)] != [*filter(str.isdigit, key)]:
        return False
    if key in ("".join(words[1:]), "".join(words[:-1])):  # the name itself, beside a short word
        return False
    if len(words) > 1 and max(map(len, words)) < 4 and not written.isascii():  # a script without spaces
        return False
    strays = [word for word in words if word not in key]
    if any(len(word) > 3 and not is_common(word) and not _is_two_words(word) for word in strays):
        return not (
            len(words) > 1
            and ((words[0] in strays and len(words[0]) < 3) or (words[-1] in strays and len(words[-1]) < 3))
        )
    # Every word is a real one: "the wolf on wall street", "12 Years as a Slave", "Dallas Buyer Club".
    if not (is_long and key.startswith(words[0]) and key.endswith(words[-1])):
        return False
    return OSA.distance(written, key) == 1 or all(len(word) < 4 for word in strays)


def _is_two_words(word: str) -> bool:
    """Such as "lasvegas", which is no slip for "Last Vegas"."""
    return any(max(rank(word[:cut]), rank(word[cut:])) < EVERYDAY for cut in range(3, len(word) - 3))
