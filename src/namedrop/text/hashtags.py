"""Where a hashtag's words begin and end."""

from functools import lru_cache

from namedrop.text.common import EVERYDAY, is_common, rank
from namedrop.text.fold import fold

_LONGEST_WORD = 16
_TINY_WORDS = frozenset("i a my we to of in is on at go no up me it us uk el la de en es mi y".split())


def is_segment(body: str, start: int, end: int) -> bool:
    """Whether `body[start:end]` is whole words of a hashtag, as "Nike" is in "NikeRunning"."""
    if _is_marked_cut(body, start) and _is_marked_cut(body, end):
        return True
    # Within a stretch that marks no cuts, the rest has to read as words.
    left = next(at for at in range(start, -1, -1) if _is_marked_cut(body, at))
    right = next(at for at in range(end, len(body) + 1) if _is_marked_cut(body, at))
    return (
        end - start >= 4
        and not is_common(fold(body[left:right]))
        and _reads_as_words(fold(body[left:start]))
        and _reads_as_words(fold(body[end:right]))
    )


def _is_marked_cut(body: str, at: int) -> bool:
    if at in (0, len(body)):
        return True
    before, here = body[at - 1], body[at]
    if "_" in (before, here) or before.isdigit() != here.isdigit():
        return True
    return here.isupper() and (before.islower() or body[at + 1 : at + 2].islower())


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
