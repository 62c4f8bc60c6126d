"""Entities that have a fixed form: links, addresses, numbers, amounts, dates and times."""

from namedrop.text.span import Span
from namedrop.text.tokens import Tokens, is_link


def find_addresses(tokens: Tokens) -> list[Span]:
    """URLs and email addresses, in order."""
    return [Span(*tokens.span(at, at + 1), "URL") for at, word in enumerate(tokens.words) if is_link(word)]


def find_patterns(tokens: Tokens) -> list[Span]:
    """Spans of all the pattern types, in order and never overlapping."""
    return find_addresses(tokens)
