"""Entities that have a fixed form: links, addresses, numbers, amounts, dates and times."""

from namedrop.text.patterns.addresses import addresses_in
from namedrop.text.patterns.triggers import TRIGGER_WORDS, find_number, read_triggers
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens


def find_addresses(tokens: Tokens) -> list[Span]:
    """Return the URLs and email addresses, in order."""
    return addresses_in(tokens.text)


def find_patterns(tokens: Tokens) -> list[Span]:
    """Return the spans of all the pattern types, in order and never overlapping. A score is a rough probability."""
    text = tokens.text
    addresses = addresses_in(text) if "." in text else []
    if addresses:
        text = _blanked(text, addresses)
    number = find_number(text)
    triggers = TRIGGER_WORDS.intersection(tokens.words)
    if number is None and not triggers:
        return addresses
    spans = read_triggers(text, number, triggers, tokens.words)
    return sorted(addresses + spans) if addresses else spans


def _blanked(text: str, spans: list[Span]) -> str:
    """Overwrite the spans with a character that no pattern matches, so that the offsets stay the same."""
    parts: list[str] = []
    done = 0
    for start, end, _, _ in spans:
        parts += text[done:start], "\0" * (end - start)
        done = end
    return "".join(parts) + text[done:]
