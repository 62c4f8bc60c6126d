"""Keep dev and test posts out of training."""

import html
from functools import cache
from pathlib import Path

import regex

from recipe.corpora.labelled import CORPORA, read_published

_NOT_LETTERS = regex.compile(r"\bRT\b|@ ?\w+|(?:https?:|www\.)\S*|\bURL\d+|_(?:usr|url|emo)\b|\P{L}")


def letters(text: str) -> str:
    """What makes two posts the same: their letters, less RT, handles and links."""
    return "".join(_NOT_LETTERS.split(html.unescape(text))).casefold()


@cache
def reserved_posts(data: Path) -> frozenset[str]:
    """The `letters` of every dev and test post."""
    splits = (read_published(data, name, split) for name in CORPORA for split in ("dev", "test"))
    return frozenset(letters(example.text) for split in splits for example in split)
