"""Where a hashtag's words begin and end."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import pairwise

import regex

from namedrop.text.common import EVERYDAY, is_common, rank
from namedrop.text.fold import fold
from namedrop.text.usage import usage

_CUT = regex.compile(r"^|$|(?<=_)|(?=_)|(?<=\d)(?=\D)|(?<=\D)(?=\d)|(?<=\p{Ll})(?=\p{Lu})|(?=\p{Lu}\p{Ll})")
_LONGEST_WORD = 16
_SHORTEST_UNMARKED_NAME = 4
_LONG_NAME = 6
_NAME_LOWER_SHARE = 0.5
"""A word that is written in lower case less often than this is taken for a name."""
_SHORT_WORD = 3
_LONGEST_SPLIT = 60
_TINY_WORDS = frozenset("i a my we to of in is on at go no up me it us uk el la de en es mi y".split())


def is_segment(body: str, start: int, end: int) -> bool:
    """Tell whether `body[start:end]` is whole words of a hashtag, as "Nike" is in "NikeRunning"."""
    cuts = _marked_cuts(body)
    left, right = cuts[bisect_right(cuts, start) - 1], cuts[bisect_left(cuts, end)]
    if (left, right) == (start, end):
        return True
    # A writer who marks words with capitals marks them all.
    is_one_case = body[1:].islower() or body.isupper()
    if end - start < _SHORTEST_UNMARKED_NAME or not is_one_case or is_common(fold(body[left:right])):
        return False
    # A long name at one end is no accident. Otherwise, the rest has to read as words.
    is_long_at_edge = end - start >= _LONG_NAME and (start == left or end == right)
    if is_long_at_edge and usage(fold(body[start:end])).lower_share < _NAME_LOWER_SHARE:
        return True
    return None not in (_fewest_words(fold(body[left:start])), _fewest_words(fold(body[end:right])))


@lru_cache(maxsize=1 << 12)
def hashtag_words(body: str) -> list[str]:
    """Split a part of a hashtag into words: at its capitals, digits and underscores, or else into the fewest."""
    parts = [part for start, end in pairwise(_marked_cuts(body)) if (part := body[start:end].strip("_"))]
    splits = (_fewest_words(fold(part)) if part.islower() and len(part) <= _LONGEST_SPLIT else None for part in parts)
    return [word for part, words in zip(parts, splits, strict=True) for word in words or [part]]


@lru_cache(maxsize=1 << 10)
def _marked_cuts(body: str) -> list[int]:
    """Return the offsets at which capitals, digits and underscores split a hashtag, with its two ends."""
    return [found.start() for found in _CUT.finditer(body)]


@lru_cache(maxsize=1 << 15)
def _fewest_words(letters: str) -> list[str] | None:
    """Split folded letters into common words, or return None if they are not such words."""
    splits: dict[int, list[str]] = {0: []}
    for end in range(1, len(letters) + 1):
        starts = (start for start in range(max(end - _LONGEST_WORD, 0), end) if start in splits)
        options = [[*splits[start], letters[start:end]] for start in starts if _is_word(letters[start:end])]
        if options:
            splits[end] = min(options, key=len)
    return splits.get(len(letters))


def _is_word(letters: str) -> bool:
    # Nearly every short run of letters is on the word list as something.
    if len(letters) < _SHORT_WORD:
        return letters in _TINY_WORDS
    return rank(letters) < EVERYDAY if len(letters) == _SHORT_WORD else is_common(letters)
