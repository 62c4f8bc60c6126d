"""Labelled posts in the form that the network learns from."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedrop.catalog.candidate import Candidate
from namedrop.evaluation.protocol import SHARED_TYPES
from namedrop.labels.example import Example
from namedrop.models.neural.vocabulary import WINDOW
from namedrop.text.tokens import Tokens, is_handle, is_link

Floats = NDArray[np.float32]


class Verdict(NamedTuple):
    """How likely a candidate is a true mention."""

    candidate: Candidate
    surface: str
    target: float
    weight: float = 1.0


@dataclass(slots=True)
class Sample:
    """At most one window of words. Tag 0 is outside; type `t` has tags `2t + 1` and `2t + 2`."""

    words: list[str]
    allowed: NDArray[np.bool_] | None = None
    """For each word, the tags that agree with its label."""
    soft: Floats | None = None
    """For each word, a teacher's tag probabilities."""
    verdicts: list[Verdict] = field(default_factory=list)
    weight: float = 1.0
    """How much `allowed` counts."""


def allowed_tags(
    example: Example, tokens: Tokens, types: Sequence[str], labelled: Collection[str]
) -> NDArray[np.bool_]:
    """Return the tags that each word may take, where the labels cover only the `labelled` types.

    A word with no label may be of any other type. A span of a type not in `types` may be anything
    but a person, an organization or a place.
    """
    unlabelled = np.array([True, *(kind not in labelled for kind in types for _ in "BI")])
    allowed = np.tile(unlabelled | (not example.complete), (len(tokens.words), 1))
    for start, end in example.unlabelled:
        allowed[slice(*tokens.covering(start, end))] = True
    for span in example.spans:
        first, stop = tokens.covering(span.start, span.end)
        if first >= stop:
            continue
        if span.type not in types or any(map(is_handle, tokens.words[first:stop])):
            allowed[first:stop] = [True, *(kind not in SHARED_TYPES for kind in types for _ in "BI")]
            continue
        begin = 2 * types.index(span.type) + 1
        allowed[first:stop] = False
        allowed[first, begin] = True
        allowed[first + 1 : stop, begin + 1] = True
    for index, word in enumerate(tokens.words):
        if is_handle(word) or is_link(word):
            allowed[index] = False
            allowed[index, 0] = True
    return allowed


def in_windows(sample: Sample) -> Iterator[Sample]:
    """Yield the sample, cut into windows if it is longer than one."""
    if 0 < len(sample.words) <= WINDOW:
        yield sample
        return
    for first in range(0, len(sample.words), WINDOW):
        part = slice(first, first + WINDOW)
        yield replace(
            sample,
            words=sample.words[part],
            allowed=None if sample.allowed is None else sample.allowed[part],
            soft=None if sample.soft is None else sample.soft[part],
            verdicts=[
                verdict._replace(candidate=found._replace(first=found.first - first, stop=found.stop - first))
                for verdict in sample.verdicts
                if part.start <= (found := verdict.candidate).first and found.stop <= part.stop
            ],
        )


def recased(sample: Sample, case: str) -> Sample:
    """Return the sample in `lower`, `upper` or `title` case, with the same labels."""

    def change(word: str) -> str:
        if is_link(word) or not word[-1].isalnum() or word[0] in "&'’":
            return word
        changed: str = getattr(word, case)()
        return changed

    verdicts = [verdict._replace(surface=getattr(verdict.surface, case)()) for verdict in sample.verdicts]
    return replace(sample, words=[change(word) for word in sample.words], verdicts=verdicts)


def with_filler(sample: Sample, at: int, filler: str) -> Sample:
    """Insert a word that is no name before word `at`, unless that could split a name."""
    if any(verdict.candidate.first < at < verdict.candidate.stop for verdict in sample.verdicts):
        return sample
    following = [rows[at] for rows in (sample.soft, sample.allowed) if rows is not None and at < len(rows)]
    if any(tags[2::2].max() > tags[0] for tags in following):
        return sample

    def with_outside(rows: NDArray[Any] | None) -> NDArray[Any] | None:
        return None if rows is None else np.insert(rows, at, np.arange(rows.shape[1]) == 0, 0)

    def moved(found: Candidate) -> Candidate:
        return found._replace(first=found.first + 1, stop=found.stop + 1) if found.first >= at else found

    return replace(
        sample,
        words=[*sample.words[:at], filler, *sample.words[at:]],
        allowed=with_outside(sample.allowed),
        soft=with_outside(sample.soft),
        verdicts=[verdict._replace(candidate=moved(verdict.candidate)) for verdict in sample.verdicts],
    )
