"""The scoring rules under which corpora and systems with different conventions can be compared."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from namedrop.evaluation.scores import Labelled, Tally
from namedrop.labels.example import Example
from namedrop.text.span import overlap
from namedrop.text.trim import trim

SHARED_TYPES = ("PERSON", "ORGANIZATION", "LOCATION")

_HANDLE = re.compile(r"(?<!\w)@\w+")


class Typed(Protocol):
    """Any span with a type, such as a `Span` or an `Entity`. Its offsets are in code points."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def type(self) -> str: ...


def comparable(
    example: Example, spans: Iterable[Typed], types: Collection[str], *, handles: bool = False
) -> set[Labelled]:
    """Return the spans of these types, trimmed.

    Those that overlap an unlabelled stretch are left out. So are those that overlap a handle, unless `handles` is set.
    """
    skipped = [*example.unlabelled, *(found.span() for found in _HANDLE.finditer(example.text) if not handles)]
    return {
        (*trim(example.text, span.start, span.end), span.type)
        for span in spans
        if span.type in types and not any(overlap(span.start, span.end, start, end) for start, end in skipped)
    }


def tally(
    examples: Sequence[Example],
    predictions: Iterable[Iterable[Typed]],
    types: Collection[str],
    *,
    handles: bool = False,
) -> Tally:
    """Count the gold, predicted and correct spans of the posts, under the rules of `comparable`."""
    counts = Tally()
    for example, predicted in zip(examples, predictions, strict=True):
        counts.add(*(comparable(example, spans, types, handles=handles) for spans in (example.spans, predicted)))
    return counts
