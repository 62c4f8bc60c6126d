"""A labelled post."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from namedrop.text.span import Span, overlap


class Judgement(NamedTuple):
    """Whether `text[start:end]` names a catalog entry of this kind."""

    start: int
    end: int
    kind: str
    accepted: bool
    match: str = "full"


class Link(NamedTuple):
    """The entry that a label gives for a mention."""

    start: int
    end: int
    type: str
    entry: dict[str, Any]
    added: bool


@dataclass(frozen=True, slots=True)
class Example:
    """A post's text, and what its labels say about it."""

    text: str
    spans: tuple[Span, ...] = ()
    judgements: tuple[Judgement, ...] = ()
    complete: bool = True
    """Whether `spans` lists every entity. If not, the other words say nothing."""
    unlabelled: tuple[tuple[int, int], ...] = ()
    """Stretches that count neither way."""
    rejected: tuple[Span, ...] = ()
    """Each says only that its stretch is no entity of its type."""
    origin: str = field(default="", compare=False)
    """The file and line that it was read from."""
    links: tuple[Link, ...] = field(default=(), compare=False)

    @property
    def undecided(self) -> tuple[tuple[int, int], ...]:
        """The stretches whose open type is not known: unlabelled ones, and mentions that are not spans too."""
        mentions = (
            (start, end)
            for start, end, _, accepted, _ in self.judgements
            if accepted and not any(overlap(span.start, span.end, start, end) for span in self.spans)
        )
        return (*self.unlabelled, *mentions)
