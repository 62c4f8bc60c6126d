"""Tell when two posts are the same."""

import html

import regex

# Some corpora write a link as "http", "URL12" or "_url".
_NOT_LETTERS = regex.compile(r"\bRT\b|@ ?\w+|(?:https?:|\bhttp|www\.)\S*|\bURL\d+|_(?:usr|url|emo)\b|\P{L}")


def letters(text: str) -> str:
    """Return what makes two posts the same: their letters, without RT, handles and links."""
    return "".join(_NOT_LETTERS.split(html.unescape(text))).casefold()
