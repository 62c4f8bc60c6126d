"""Train the Nerit tagger on labelled posts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import inf

import numpy as np

from namedrop.errors import NamedropError
from namedrop.labels.example import Example
from namedrop.labels.names import OPEN_TYPE, closest_type
from namedrop.models.nerit.features import FeatureIndex, Templates, extract
from namedrop.models.nerit.lattice import OUTSIDE, SCHEMES, continues, tag_in_span, transition_limits
from namedrop.models.nerit.model import NeritModel
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens
from namedrop.training.nerit.solver import Problem, Tags, solve

MAX_TYPES = 100
"""Memory grows with the types, and time with their square."""

UNKNOWN = -1
_LONGEST_SEQUENCE = 60
_ROUNDING_ERROR = 1e-5
"""A smaller weight is what rounding leaves of a step that was undone."""


@dataclass(frozen=True)
class Settings:
    """The training settings. The defaults were chosen on dev splits."""

    templates: Templates = field(default_factory=Templates)
    scheme: str = "bilou"
    cost: float = 1.5
    """The SVM's C, times the mean number of features a word, so that one value suits any templates."""
    miss_loss: float = 1.25
    """The loss for a word of an entity that is tagged as outside. Other wrong tags lose 1, so 1 is Hamming loss."""
    epochs: int = 50
    """At most. Training stops once it is near the optimum."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.scheme not in SCHEMES:
            raise NamedropError(f"the scheme is {self.scheme!r}: choose bio or bilou")
        if not (0 < self.cost < inf and 0 < self.miss_loss < inf and self.epochs > 0):
            raise NamedropError("the cost, the miss loss and the epochs must be numbers above 0: change them")


def train_nerit(examples: Sequence[Example], settings: Settings | None = None, *, progress: bool = False) -> NeritModel:
    """Train a tagger for the types in `examples`. An accepted catalog mention counts as an entity."""
    settings = settings or Settings()
    marked = sorted({span.type for example in examples for span in example.spans})
    spans = [_entities(example, marked) for example in examples]
    types = sorted({span.type for own in spans for span in own})
    if not types:
        raise NamedropError("the labels mark no entities: give posts with at least one")
    if len(types) > MAX_TYPES:
        raise NamedropError(f"the labels have {len(types):,} types: merge them into at most {MAX_TYPES}")

    parts = SCHEMES[settings.scheme]
    tokens = [Tokens(example.text) for example in examples]
    tags = [gold_tags(*each, types, parts) for each in zip(examples, tokens, spans, strict=True)]
    if not any(example.complete and len(own) for example, own in zip(examples, tags, strict=True)):
        raise NamedropError("no post has all its entities marked, which this engine needs: use the default engine")
    posts, words, keys = extract([each.words for each in tokens], settings.templates)
    sequences = [
        (start + first, start + stop)
        for start, own in zip(posts.tolist(), tags, strict=False)
        for first, stop in _sequences(own, parts)
    ]
    index = FeatureIndex(keys)
    limits = transition_limits(len(types), parts)
    losses = 1 - np.eye(len(limits), dtype=np.float32)
    losses[OUTSIDE + 1 :, OUTSIDE] = settings.miss_loss
    problem = Problem(np.array(sequences, np.int64), words, index.rows(keys), np.concatenate(tags), losses, limits)
    cost = settings.cost * posts[-1] / len(keys)
    weights, transitions, _ = solve(problem, cost, epochs=settings.epochs, seed=settings.seed, progress=progress)
    weights[np.abs(weights) < _ROUNDING_ERROR] = 0
    used = weights.any(axis=1)
    return NeritModel(types, settings.scheme, settings.templates, index.keys[used], weights[used], transitions)


def _entities(example: Example, types: Sequence[str]) -> list[Span]:
    """List an example's spans and then its accepted mentions, so that a span wins where the two overlap."""
    undecided = set(example.undecided)
    mentions = (
        Span(start, end, closest_type(kind, types) or OPEN_TYPE.get(kind, "NAME"))
        for start, end, kind, accepted, _ in example.judgements
        if accepted and (start, end) in undecided
    )
    return [*example.spans, *mentions]


def gold_tags(example: Example, tokens: Tokens, spans: Sequence[Span], types: Sequence[str], parts: int) -> Tags:
    """Return the tag of each word, or `UNKNOWN`. Of two spans that share a word, the first keeps it."""
    tags = [OUTSIDE if example.complete else UNKNOWN] * len(tokens.words)
    for stretch in example.unlabelled:
        first, stop = tokens.covering(*stretch)
        tags[first:stop] = [UNKNOWN] * (stop - first)
    for span in spans:
        first, stop = tokens.covering(span.start, span.end)
        if first < stop and max(tags[first:stop]) <= OUTSIDE:
            kind = types.index(span.type)
            tags[first:stop] = [tag_in_span(word, first, stop, kind, parts) for word in range(first, stop)]
    return np.array(tags, np.int16)


def _sequences(tags: Tags, parts: int) -> Iterator[tuple[int, int]]:
    """Yield the runs of words with known tags. Long ones are cut between entities, so the solver needs fewer steps."""
    first = 0
    for word, tag in enumerate([*tags.tolist(), UNKNOWN]):
        if tag == UNKNOWN or (word - first >= _LONGEST_SEQUENCE and not continues(tag, parts)):
            if first < word:
                yield first, word
            first = word + (tag == UNKNOWN)
