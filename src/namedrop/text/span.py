"""A typed stretch of a text, and the open types."""

from typing import NamedTuple

NAME_TYPES = ("PERSON", "ORGANIZATION", "LOCATION", "WORK", "PRODUCT", "EVENT")
PATTERN_TYPES = ("DATE", "TIME", "MONEY", "PERCENT", "URL", "EMAIL", "TELEPHONE")


class Span(NamedTuple):
    """`text[start:end]`, in code points."""

    start: int
    end: int
    type: str
    score: float = 1.0


def overlap(start: int, end: int, other_start: int, other_end: int) -> bool:
    """Tell whether two stretches of one text share a character."""
    return start < other_end and other_start < end
