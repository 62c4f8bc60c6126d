"""Where a hashtag's words begin and end."""

from bisect import bisect_left, bisect_right
from functools import lru_cache

import regex

from namedrop.text.common import EVERYDAY, is_common, rank
from namedrop.text.fold import fold

_CUT = regex.compile(r"^|$|(?<=_)|(?=_)|(?<=\d)(?=\D)|(?<=\D)(?=\d)|(?<=\p{Ll})(?=\p{Lu})|(?=\p{Lu}\p{Ll})")
_LONGEST_WORD = 16
_TINY_WORDS = frozenset("i a my we to of in is on at go no up me it us uk el la de en es mi y".split())


def is_segment(body: str, start: int, end: int) -> bool:
    """Whether `body[start:end]` is whole words of a hashtag, as "Nike" is in "NikeRunning"."""
    cuts = _marked_cuts(body)
    left, right = cuts[bisect_right(cuts, start) - 1], cuts[bisect_left(cuts, end)]
    if (left, right) == (start, end):
        return True
    # A writer who marks words with capitals marks them all. Otherwise, the rest has to read as words.
    return (
        end - start >= 4
        and (body[1:].islower() or body.isupper())
        and not is_common(fold(body[left:right]))
        and _reads_as_words(fold(body[left:start]))
        and _reads_as_words(fold(body[end:right]))
    )


@lru_cache(maxsize=1 << 10)
def _marked_cuts(body: str) -> list[int]:
    return [found.start() for found in _CUT.finditer(body)]


@lru_cache(maxsize=1 << 15)
def _reads_as_words(letters: str) -> bool:
    reachable = [0]
    for end in range(1, len(letters) + 1):
        if any(_is_word(letters[start:end]) for start in reachable[-_LONGEST_WORD:]):
            reachable.append(end)
    return reachable[-1] == len(letters)


def _is_word(letters: str) -> bool:
    # Nearly every short run of letters is on the word list as something.
    if len(letters) < 3:
        return letters in _TINY_WORDS
    return rank(letters) < EVERYDAY if len(letters) == 3 else is_common(letters)
