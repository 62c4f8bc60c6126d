"""Spell a hashtag out as words, so that the tagger can find a name in a phrase such as #ThankYouObama."""

from typing import NamedTuple

import regex

from namedrop.text.tokens import Tokens

_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|(?:Ma?c(?=\p{Lu}\p{Ll}))?\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lo}\p{M}]+|\d+")
_MOST_WORDS = 12


class SpelledOut(NamedTuple):
    tokens: Tokens
    """The sign, and then the hashtag's words."""
    offsets: list[tuple[int, int]]
    """Where each of those is in the hashtag."""

    def words_within(self, start: int, end: int) -> list[int]:
        """Return the numbers of the words that lie in `hashtag[start:end]`."""
        return [number for number, (left, right) in enumerate(self.offsets) if number and start <= left < right <= end]


def spelled_out(hashtag: str) -> SpelledOut | None:
    """Split a hashtag at its capitals, digits and underscores. Return None if that gives only one word."""
    found = list(_WORD.finditer(hashtag))
    if not 1 < len(found) <= _MOST_WORDS:
        return None
    tokens = Tokens(" ".join(["#", *(word[0] for word in found)]))
    if len(tokens.words) != len(found) + 1:  # a script without spaces
        return None
    return SpelledOut(tokens, [(0, 1), *(word.span() for word in found)])
