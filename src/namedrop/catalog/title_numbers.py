"""The number that closes a title."""

from typing import NamedTuple

from namedrop.catalog.keys import ARTICLES

PART_WORDS = frozenset("part pt vol volume chapter episode parte".split())
_NUMBERS = [
    spellings.split("/")
    for spellings in (
        "1/i/one 2/ii/two 3/iii/three 4/iv/four 5/v/five 6/vi/six 7/vii/seven 8/viii/eight 9/ix/nine 10/x/ten "
        "11/xi 12/xii 13/xiii 14/xiv 15/xv 16/xvi"
    ).split()
]
_NUMBER_SPELLINGS = {spelling: spellings for spellings in _NUMBERS for spelling in spellings}


class Numbered(NamedTuple):
    """A title, split into its stem and its closing number."""

    stem: list[str]
    part: list[str]
    """The word for "part", if there is one."""
    numbers: list[str]
    """The spellings of the number, in digits first."""


def split_number(words: list[str]) -> Numbered:
    """Split the number off the end of a title's folded words, if it has one."""
    if len(words) < 2 or words[-1] not in _NUMBER_SPELLINGS:
        return Numbered(words, [], [])
    has_part = len(words) > 2 and words[-2] in PART_WORDS
    if not has_part and (words[-1] in ("i", "one", "x") or words[-2] in ARTICLES):  # "The One", "Malcolm X"
        return Numbered(words, [], [])
    return Numbered(words[: -1 - has_part], words[-2:-1] if has_part else [], _NUMBER_SPELLINGS[words[-1]])
