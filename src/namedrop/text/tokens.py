"""Cut a text into words that keep their offsets."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

import regex

# Scripts written without spaces: each character, with its marks, counts as a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u30fc"

_MARK = r"[\p{M}--[\ufe00-\ufe0f\u20e3]]"  # variation selectors belong to emoji, not to words
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_RUN = rf"{_LETTER}[{_LETTER}{_MARK}]*"
_WORD = rf"{_RUN}(?:[\u00ad\u200c\u200d]{_RUN})*"
_CLITIC = "['’](?i:s|t|re|ve|ll|d|m)"
_EMOJI = r"[\p{So}\p{Extended_Pictographic}\p{Emoji_Modifier}]"

_TOKEN = regex.compile(
    rf"""(
        (?:[hH][tT][tT][pP][sS]?://|www\.(?=[a-zA-Z0-9]))[!-~]*
      | [a-zA-Z0-9]++(?![^\x00-\x7f])                      # the common case, without table look-ups
      | {_WORD}
      | (?<![a-zA-Z0-9_])[@＠][a-zA-Z0-9_]+(?:[.@][a-z][a-z0-9_\-]*)*(?!{_LETTER})
      | [\#＃]_*{_WORD}(?:_+{_WORD})*
      | (?<={_LETTER}){_CLITIC}(?!{_LETTER})
      | (?<=[ ]){_CLITIC}(?!\p{{P}}?{_LETTER})             # in text that was split before, but not in 'T-Mobile'
      | &(?:amp|lt|gt|quot|apos|\#39);
      | [.!?…]+
      | {_EMOJI}[{_EMOJI}\ufe00-\ufe0f\u200d\u20e3]*
      | [\p{{L}}\p{{N}}]{_MARK}*
      | [\p{{P}}\p{{S}}]
    )""",
    regex.VERBOSE | regex.VERSION1,
)


class Tokens:
    """A text and its words. A link, a #hashtag or an @handle is one word, with its sign.

    Spaces, control characters and lone surrogates fall between words.
    """

    __slots__ = ("_bounds", "_parts", "text", "words")

    def __init__(self, text: str) -> None:
        self.text = text
        self._parts: list[str] = _TOKEN.split(text)
        self.words = self._parts[1::2]
        self._bounds: list[int] | None = None

    @classmethod
    def from_words(cls, words: list[str]) -> "Tokens":
        """Join words with spaces, and keep them as they are."""
        tokens = cls("")
        tokens.text, tokens.words = " ".join(words), words
        tokens._parts = ["", *[part for word in words for part in (word, " ")][:-1], ""]
        return tokens

    @property
    def bounds(self) -> list[int]:
        """The words' offsets: word `i` is `text[bounds[2 * i] : bounds[2 * i + 1]]`. Most posts never need them."""
        if self._bounds is None:
            self._bounds = list(accumulate(map(len, self._parts)))
        return self._bounds

    def span(self, first: int, stop: int) -> tuple[int, int]:
        """Return the offsets of `words[first:stop]`, without a leading # or @."""
        bounds = self.bounds
        word = self.words[first]
        signed = len(word) > 1 and word[0] in "#@＃＠"
        return bounds[2 * first] + signed, bounds[2 * stop - 1]

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """Return the `(first, stop)` range of the words that overlap `text[start:end]`."""
        bounds = self.bounds
        last = len(bounds) - 1
        return bisect_right(bounds, start, 0, last) // 2, (bisect_left(bounds, end, 0, last) + 1) // 2


def is_handle(word: str) -> bool:
    """Tell whether a word is an @handle."""
    return len(word) > 1 and word[0] in "@＠"


def is_hashtag(word: str) -> bool:
    """Tell whether a word is a #hashtag."""
    return len(word) > 1 and word[0] in "#＃"


def is_link(word: str) -> bool:
    """Tell whether a word is a link that has a scheme or starts with "www."."""
    return "://" in word or word.startswith("www.")
