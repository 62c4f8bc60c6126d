"""Look up every stretch of a stream in an index: exactly, with another ending, and with a typo."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from namedrop.catalog.candidate import Change
from namedrop.catalog.endings import ENDINGS, LONGEST_ENDING
from namedrop.catalog.hashing import EDGE, Hashes, Indices, where
from namedrop.catalog.index import HEAD, SHORTEST_TYPO_KEY, TAIL, Index, find_sorted, length_bits
from namedrop.catalog.stream import Stream
from namedrop.text.common import EVERYDAY, is_common, rank

_LONG_NAME = 13
"""From so many letters in three or more words, a typo may be two letters, and may spell a real word."""

_MAX_TYPO_WORDS = 10
_SHORT_WORD = 6
_SHORTEST_STEM = 3
_ANY_LENGTH = ~np.uint64(0)
_MAX_SLIP = 2
"""A typo changes the length by at most so many letters."""

_SLIPS = np.arange(-_MAX_SLIP, _MAX_SLIP + 1)[:, None]
_NEAR_BITS = np.uint64((1 << len(_SLIPS)) - 1)


class Hits(NamedTuple):
    """For each hit: its units, the key that it spells, and its `Change`."""

    firsts: Indices
    stops: Indices
    keys: NDArray[np.uint32]
    changes: Indices


_NO_HITS = Hits(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0, np.uint32), np.zeros(0, np.intp))


class _Stretches(NamedTuple):
    """Runs of units, with what the index knows of their edges. A set of lengths has a bit for each length."""

    firsts: Indices
    stops: Indices
    lengths: Indices
    length_bits: Hashes
    head_lengths: Hashes
    """The lengths of the keys that start with the same letters."""
    tail_lengths: Hashes
    """The lengths of the keys that end with the same letters."""


def search(stream: Stream, index: Index, *, with_endings: bool) -> Hits:
    """Return every stretch of the stream that spells a key of the index."""
    bounds = stream.bounds
    head_lengths = index.key_lengths(HEAD, stream.letters.edge_hash(bounds))
    tail_lengths = index.key_lengths(TAIL, stream.letters.edge_hash(bounds - EDGE))
    found = []
    for firsts, stops in stream.stretches(int(index.longest_key[0]) + (LONGEST_ENDING if with_endings else _MAX_SLIP)):
        lengths = bounds[stops] - bounds[firsts]
        block = _Stretches(firsts, stops, lengths, length_bits(lengths), head_lengths[firsts], tail_lengths[stops])
        found.append(_exact(stream, index, block))
        if with_endings:
            found.append(_with_endings(stream, index, *_maybe_inflected(stream, block)))
        found.append(_typos(stream, index, *_maybe_mistyped(stream, block)))
    found = [hits for hits in found if len(hits.keys)] or [_NO_HITS]
    return found[0] if len(found) == 1 else Hits(*map(np.concatenate, zip(*found, strict=True)))


def _exact(stream: Stream, index: Index, block: _Stretches) -> Hits:
    likely = where((block.lengths < EDGE) | (block.head_lengths & block.tail_lengths & block.length_bits != 0))
    firsts, stops = block.firsts[likely], block.stops[likely]
    which, places = find_sorted(index.exact_hashes, stream.letters.hash(stream.bounds[firsts], stream.bounds[stops]))
    if not len(which):
        return _NO_HITS
    return Hits(firsts[which], stops[which], index.exact_keys[places], np.full(len(which), Change.NONE.value))


def _maybe_inflected(stream: Stream, block: _Stretches) -> tuple[Indices, Indices]:
    """Choose the runs of whole words that start as a key does. A very short key may lose its start too."""
    firsts, stops, lengths, bits, head_lengths, _ = block
    key_lengths = (bits << np.uint64(2)) - np.maximum(bits >> np.uint64(LONGEST_ENDING), np.uint64(1))
    is_short = (lengths <= _SHORT_WORD) & (lengths >= EDGE) & (stream.standouts[stops] > stream.standouts[firsts])
    chosen = where((head_lengths & key_lengths != 0) | is_short)
    chosen = chosen[stream.opens_word[firsts[chosen]] & stream.opens_word[stops[chosen]]]
    return firsts[chosen], stops[chosen]


def _maybe_mistyped(stream: Stream, block: _Stretches) -> tuple[Indices, Indices, Hashes]:
    """Choose the runs of whole words that start or end as a key of nearly their length does, with those lengths."""
    firsts, stops, lengths, bits, head_lengths, tail_lengths = block
    # A slip in the middle of a short word can spoil both ends.
    is_short_word = (lengths <= 2 * EDGE + 1) & (stream.words[stops - 1] == stream.words[firsts])
    key_lengths = np.where(is_short_word, _ANY_LENGTH, head_lengths | tail_lengths)
    near_lengths = (bits >> np.uint64(_MAX_SLIP)) * _NEAR_BITS
    chosen = where((lengths >= SHORTEST_TYPO_KEY - 1) & (key_lengths & near_lengths != 0))
    chosen = chosen[stream.opens_word[firsts[chosen]] & stream.opens_word[stops[chosen]]]
    return firsts[chosen], stops[chosen], key_lengths[chosen]


def _with_endings(stream: Stream, index: Index, firsts: Indices, stops: Indices) -> Hits:
    if not len(firsts):
        return _NO_HITS
    ends = stream.bounds[stops]
    cuts = ends - np.arange(1, LONGEST_ENDING + 1)[:, None]
    word_starts = stream.bounds[stream.words.searchsorted(stream.words[stops - 1])]
    sizes, tried = np.nonzero(cuts - word_starts >= _SHORTEST_STEM)
    cuts = cuts[sizes, tried]
    which, endings = find_sorted(ENDINGS.written_hashes, stream.letters.hash(cuts, ends[tried]))
    if not len(which):
        return _NO_HITS
    tried = tried[which]
    hashes = stream.letters.hash_with_ending(stream.bounds[firsts[tried]], cuts[which], ENDINGS.base_hashes[endings])
    which, places = find_sorted(index.exact_hashes, hashes)
    changes = np.where(ENDINGS.are_plural[endings[which]], Change.PLURAL, Change.ENDING)
    return Hits(firsts[tried[which]], stops[tried[which]], index.exact_keys[places], changes)


def _typos(stream: Stream, index: Index, firsts: Indices, stops: Indices, key_lengths: NDArray[np.uint64]) -> Hits:
    if not len(firsts):
        return _NO_HITS
    starts, ends = stream.bounds[firsts], stream.bounds[stops]
    words = stream.words[stops - 1] - stream.words[firsts] + 1
    is_long = (words >= 3) & (ends - starts >= _LONG_NAME)
    lengths = ends - starts + _SLIPS
    possible = (key_lengths & length_bits(lengths) != 0) & (lengths >= SHORTEST_TYPO_KEY) & (words <= _MAX_TYPO_WORDS)
    slacks, tried = (possible & (abs(_SLIPS) <= 1 + is_long)).nonzero()
    if not len(tried):
        return _NO_HITS
    hashes = stream.letters.typo_hashes(starts[tried], ends[tried], lengths[slacks, tried]).ravel()
    which, places = find_sorted(index.typo_hashes, hashes)
    if not len(which):
        return _NO_HITS
    stretches, keys = tried[which % len(tried)], index.typo_keys[places]
    flipped = np.bitwise_count(stream.letters.parities(starts, ends)[stretches] ^ index.key_parities[keys])
    is_near = flipped <= 2 + 2 * is_long[stretches]
    if not is_near.any():
        return _NO_HITS
    pairs = np.unique((stretches << 32 | keys)[is_near])
    stretches, keys = pairs >> 32, pairs.astype(np.uint32)

    folded = stream.folded
    distances = np.array(
        [
            OSA.distance(folded[start:end], key, score_cutoff=_MAX_SLIP)
            for start, end, key in zip(
                starts[stretches].tolist(), ends[stretches].tolist(), index.keys(keys), strict=True
            )
        ],
        np.intp,
    )
    close = (distances > 0) & (distances <= 1 + is_long[stretches])
    if not close.any():
        return _NO_HITS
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
    """Tell whether a near match reads as a mistyped name, and not as other words or another number."""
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
    """Tell whether it joins two everyday words, as "lasvegas" does. That is no slip for "Last Vegas"."""
    return any(max(rank(word[:cut]), rank(word[cut:])) < EVERYDAY for cut in range(3, len(word) - 3))
