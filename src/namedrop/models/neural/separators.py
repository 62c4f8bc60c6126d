"""Make line breaks, slashes and list bullets end a name. The encoder does not see line breaks."""

import re
from collections.abc import Iterator, Sequence

from namedrop.models.neural.decode import Floats
from namedrop.text.span import NAME_TYPES
from namedrop.text.tokens import Tokens

_SEPARATOR = re.compile(r"[\n\r\u2028|•◦▪▫►▶➤●/／]")
_SLASHES = "/／"
_NEVER_SLASHED = ("PERSON", "LOCATION")
_SURE_SLASH = 0.8
"""A slash stays inside a name of another type, such as AC/DC, if the tagger is this sure of it."""


def separate_names(probabilities: Floats, posts: Sequence[Tokens], types: Sequence[str]) -> Floats:
    """Return the tag probabilities of the posts' words, with no built-in type going on past a separator."""
    inside = [2 * number + 2 for number, name in enumerate(types) if name in NAME_TYPES]
    slashed = [2 * number + 2 for number, name in enumerate(types) if name not in _NEVER_SLASHED]
    signs, starts, offset = [], [], 0
    for tokens in posts:
        for word, sign in _separators(tokens):
            if sign in _SLASHES and probabilities[offset + word, slashed].sum() > _SURE_SLASH:
                continue
            is_word = not sign.isspace()
            signs += [offset + word] * is_word
            starts += [offset + word + is_word] * (word + is_word < len(tokens.words))
        offset += len(tokens.words)
    if not (starts or signs):
        return probabilities
    result = probabilities.copy()
    for tag in inside:
        result[starts, tag - 1] += result[starts, tag]
        result[starts, tag] = 0
        result[signs, 0] += result[signs, tag - 1] + result[signs, tag]
        result[signs, tag - 1] = result[signs, tag] = 0
    return result


def _separators(tokens: Tokens) -> Iterator[tuple[int, str]]:
    """Yield each separator with its number among the words or, for a line break, that of the next word."""
    has_slash = "/" in tokens.words  # most slashes are in links
    if has_slash or _SEPARATOR.search(tokens.text.replace("/", "")):
        for found in _SEPARATOR.finditer(tokens.text):
            first, _ = tokens.covering(*found.span())
            if found[0].isspace() or tokens.words[first : first + 1] == [found[0]]:
                yield first, found[0]
