"""Read a long post whole, in windows that overlap."""

from typing import NamedTuple

from namedrop.models.neural.vocabulary import WINDOW

_MARGIN = 10
"""Every word is judged with at least so many words on each side, where the post has them."""

STRIDE = WINDOW - 2 * _MARGIN


class Window(NamedTuple):
    """The words `first` to `stop` of a post."""

    first: int
    stop: int
    kept: slice
    """Which of its own words it answers for."""


def windows(words: int) -> list[Window]:
    """Cut a post of so many words into windows."""
    if words <= WINDOW:
        return [Window(0, words, slice(None))]
    firsts = range(0, words - 2 * _MARGIN, STRIDE)
    return [
        Window(first, min(first + WINDOW, words), slice(first and _MARGIN, None if first == firsts[-1] else -_MARGIN))
        for first in firsts
    ]


def window_of(word: int, count: int) -> int:
    """Return which of `count` windows answers for a word."""
    return min(max(word - _MARGIN, 0) // STRIDE, count - 1)
