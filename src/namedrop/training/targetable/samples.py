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

_BATCH_POSTS = 1024


class LabelledMatch(NamedTuple):
    """A training sample: the features of a match, and whether it is a mention."""

    post: int
    """The position of its example."""
    description: Description
    is_mention: bool


def queries(examples: Sequence[Example], catalog: Catalog, year: int | None) -> Iterator[tuple[int, Query]]:
    """Yield the position of each example that has a candidate, with the query that a recognizer would make."""
    matcher = catalog.matcher()
    for start in range(0, len(examples), _BATCH_POSTS):
        found = matcher.candidates([example.text for example in examples[start : start + _BATCH_POSTS]])
        yield from ((start + at, Query(*found[at], year, matcher)) for at in sorted(found))


def collect_samples(
    examples: Sequence[Example], catalog: Catalog, describer: Describer, year: int | None
) -> list[LabelledMatch]:
    """Return a sample for each longest match that the labels decide."""
    return [
        LabelledMatch(post, description, is_mention)
        for post, query in queries(examples, catalog, year)
        for description in describer.describe(query)
        if (is_mention := _verdict(examples[post], query.candidates[description.number])) is not None
    ]


def _verdict(example: Example, candidate: Candidate) -> bool | None:
    """Tell whether the labels make a candidate a mention. Returns None where they do not say."""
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
