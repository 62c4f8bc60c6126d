"""The longest matches in labelled posts, each with its verdict."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from namedrop.catalog.candidate import Candidate
from namedrop.catalog.catalog import Catalog
from namedrop.labels.example import Example
from namedrop.labels.names import can_mean
from namedrop.models.base import Query
from namedrop.models.targetable.features import Describer, Description
from namedrop.text.span import overlap
from namedrop.text.trim import trim

_BATCH = 1024


class LabelledMatch(NamedTuple):
    post: int
    """The position of its example."""
    description: Description
    is_mention: bool


def queries(examples: Sequence[Example], catalog: Catalog, year: int | None) -> Iterator[tuple[int, Query]]:
    """For each example that has a candidate: its position, and what a recognizer would ask the model."""
    matcher = catalog.matcher()
    for start in range(0, len(examples), _BATCH):
        found = matcher.candidates([example.text for example in examples[start : start + _BATCH]])
        yield from ((start + at, Query(*found[at], year, matcher)) for at in sorted(found))


def collect_samples(
    examples: Sequence[Example], catalog: Catalog, describer: Describer, year: int | None
) -> list[LabelledMatch]:
    return [
        LabelledMatch(post, description, is_mention)
        for post, query in queries(examples, catalog, year)
        for description in describer.describe(query)
        if (is_mention := _verdict(examples[post], query.candidates[description.number])) is not None
    ]


def _verdict(example: Example, candidate: Candidate) -> bool | None:
    """None where the labels do not say."""
    place = trim(example.text, candidate.start, candidate.end)

    def is_here(start: int, end: int) -> bool:
        return overlap(start, end, candidate.start, candidate.end) and trim(example.text, start, end) == place

    for judgement in example.judgements:
        if is_here(judgement.start, judgement.end) and can_mean(judgement.kind, candidate.kind):
            return judgement.accepted
    labels = [span.type for span in example.spans if is_here(span.start, span.end)]
    if labels:
        return any(can_mean(label, candidate.kind) for label in labels)
    if any(is_here(span.start, span.end) and can_mean(span.type, candidate.kind) for span in example.rejected):
        return False
    is_masked = any(overlap(start, end, candidate.start, candidate.end) for start, end in example.unlabelled)
    return False if example.complete and not is_masked else None
