"""How ordinary a word is, from a list of folded words in order of frequency."""

from functools import cache
from pathlib import Path

WORD_LIST = Path(__file__).with_name("common-words.txt")

EVERYDAY = 8_000
"""A word ranked below this is one that everybody uses."""

_RARE = 1 << 30


@cache
def _ranks() -> dict[str, int]:
    words = WORD_LIST.read_text(encoding="utf-8").split()
    return dict(zip(words, range(len(words)), strict=True))


def rank(folded: str) -> int:
    """Return a word's place in order of frequency, from 0. A word that is not on the list gets a very large rank."""
    return _ranks().get(folded, _RARE)


def is_common(folded: str) -> bool:
    """Tell whether a folded word is on the list."""
    return folded in _ranks()
