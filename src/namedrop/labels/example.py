"""A labelled post."""

from dataclasses import dataclass
from typing import NamedTuple

from namedrop.text.span import Span


class Judgement(NamedTuple):
    """Whether `text[start:end]` names a catalog entry of this kind."""

    start: int
    end: int
    kind: str
    accepted: bool
    match: str = "full"


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    spans: tuple[Span, ...] = ()
    judgements: tuple[Judgement, ...] = ()
    complete: bool = True
    """Whether `spans` lists every entity. If not, the other words say nothing."""
    unlabelled: tuple[tuple[int, int], ...] = ()
    """Stretches that count neither way."""
