"""Whether a span of a post is written as one name: its edges, its signs and what lies between its words."""

import re
from collections.abc import Iterable
from string import digits

from namedrop.catalog.keys import SIGNS_AFTER, SIGNS_BEFORE, Sign
from namedrop.text.affixes import is_stem
from namedrop.text.common import EVERYDAY, rank
from namedrop.text.fold import fold_words
from namedrop.text.hashtags import is_segment
from namedrop.text.tokens import Tokens, is_handle, is_hashtag, is_link
from namedrop.text.usage import usage

_NEGATION = re.compile(r"['’][tT]\b")
_SIGN_AFTER = re.compile(r"(?:\+\+|#(?!\w)|\+(?![^\W\d]))")
_FULL_WIDTH = {"＄": "$", "＠": "@", "＃": "#"}
_SEPARATOR = re.compile(r"[\n\r,/|•]|(?<!&amp)(?<!&#39)(?<!&apos)(?<!&quot);")
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{50}\w) ?\r?\n(?=\w)")
_PUNCTUATION_LIKE = {",": ",:;-–—(", ";": ",:;", "/": "/-&", "|": "|:", "•": "•·"}
_INITIALS_LOWER_SHARE = 0.4
"""An everyday word that is in lower case less often than this is really initials."""


def is_whole(tokens: Tokens, start: int, end: int, first: int, stop: int) -> bool:
    """Tell whether a span is whole words, whole segments of a hashtag, or a word without its particles."""
    words, bounds = tokens.words, tokens.bounds
    word, word_start = words[first], bounds[2 * first]
    if start == word_start and end == bounds[2 * stop - 1] and stop - first == 1:
        return not _NEGATION.match(tokens.text, end)
    if any(map(is_link, words[first:stop])) or word[0] in "'’":
        return False
    if stop - first > 1:
        if any(map(is_handle, words[first:stop])):
            return False
        last, last_start = words[stop - 1], bounds[2 * stop - 2]
        if start - word_start != is_hashtag(word) and not is_stem(word, start - word_start, len(word)):
            return False
        if end - last_start == len(last):
            return not _NEGATION.match(tokens.text, end)
        return is_stem(last, 0, end - last_start)
    if is_handle(word):  # the name before a Bluesky or Mastodon domain counts as whole
        return start == word_start + 1 and word[end - word_start : end - word_start + 1] in ("", ".", "@")
    if is_hashtag(word):
        start, end = start - word_start - 1, end - word_start - 1
        return is_segment(word[1:], start, end) or is_stem(word[1:], start, end)
    return is_stem(word, start - word_start, end - word_start)


def sign_before(text: str, start: int) -> str:
    """Return the $, @, # or . that is written onto the start of a span, or nothing."""
    sign = _FULL_WIDTH.get(text[start - 1], text[start - 1]) if start else ""
    is_joined = sign in ".$" and start > 1 and (text[start - 2].isalnum() or text[start - 2] == ".")
    return sign if sign in SIGNS_BEFORE and not is_joined else ""


def sign_after(text: str, end: int) -> str:
    """Return the ++, + or # that is written onto the end of a span, or nothing."""
    return found[0] if (found := _SIGN_AFTER.match(text, end)) else ""


def has_sign(text: str, start: int, end: int, sign: Sign) -> bool:
    """Tell whether a span is written with the sign that a key needs."""
    if sign == Sign.CAPITALS:
        return text[start:end].isupper() and " " not in text[start:end]
    if sign in (Sign.DOLLAR, Sign.HASH) and text[end : end + 1].isalnum():
        return False
    return sign in (SIGNS_BEFORE.get(sign_before(text, start)), SIGNS_AFTER.get(sign_after(text, end)))


def separators(text: str, start: int, end: int) -> set[str]:
    """Return the marks inside a span that separate the items of a list. A wrapped line's break is not one."""
    found = set(_SEPARATOR.findall(text, start, end))
    if "\n" in found and len(_WRAPPED_LINE.findall(text, start, end)) == text.count("\n", start, end):
        return found - {"\n", "\r"}
    return found


def is_punctuated_like(marks: Iterable[str], name: str) -> bool:
    """Tell whether a name has each of these separators, or a mark that people write it for."""
    return all(any(own in name for own in _PUNCTUATION_LIKE.get(mark, "")) for mark in marks)


def reads_as_initials(tokens: Tokens, start: int, end: int, first: int, *, in_large_catalog: bool) -> bool:
    """Tell whether a span that spells some initials is written as initials are."""
    surface = tokens.text[start:end]
    words = fold_words(surface)
    key = "".join(words)
    if key[0].isdigit():
        return len(words) < 3
    if is_hashtag(word := tokens.words[first]) and not (
        surface.isupper() or word[1:].rstrip(digits) == surface.rstrip(digits)
    ):
        return False
    is_dotted = len(words) > 1 and "." in surface and max(map(len, words)) <= 2
    if is_dotted and (surface.isupper() or len(words) == len(key)):  # "L.O.T.R."
        return not in_large_catalog or len(key) > 3
    # "GTA 5" is initials, and "so be" is not.
    if len(words) > 2 or (len(words) == 2 and not _is_numbered(words[0], words[1], surface)):
        return False
    is_stylized = not (surface.islower() or surface.isupper() or surface.istitle())  # "GoT" is not "got"
    if rank(words[0]) < EVERYDAY and not is_stylized and not _is_only_word_in_capitals(tokens.words, first):
        return not in_large_catalog and surface.islower() and _is_mostly_capitals(key)
    return not in_large_catalog or (len(key) > 3 and (len(key) > 4 or is_stylized or surface.isupper()))


def _is_numbered(letters: str, number: str, surface: str) -> bool:
    """Tell whether two words are initials and a number, as in "GTA 5"."""
    is_number = len(number) < 4 and (number.isdigit() or set(number) <= set("ivx"))
    return is_number and len(letters) >= (2 if surface.isupper() else 3)


def _is_only_word_in_capitals(words: list[str], position: int) -> bool:
    neighbours = words[max(position - 1, 0) : position] + words[position + 1 : position + 2]
    return words[position].isupper() and not any(len(word) > 1 and word.isupper() for word in neighbours)


def _is_mostly_capitals(key: str) -> bool:
    """Tell whether a word is seldom written in lower case, as "nfl" is: it is common only as initials."""
    return usage(key).lower_share < _INITIALS_LOWER_SHARE
