"""A user's labelled and unlabelled posts as samples."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from namedrop.catalog.candidate import MATCHES, Candidate
from namedrop.catalog.kinds import model_kind
from namedrop.labels.example import Example, Judgement
from namedrop.models.neural.model import NeuralModel
from namedrop.text.tokens import Tokens
from namedrop.training.neural.rehearsal import tag_probabilities
from namedrop.training.neural.samples import Floats, Sample, Verdict, allowed_tags

_CONFIDENT = 0.8
_JUDGEMENT_WEIGHT = 2.0


def judged_candidates(example: Example, tokens: Tokens) -> list[tuple[Candidate, Judgement]]:
    """Return the candidate that each of a post's judgements is about, with the judgement."""
    pairs = []
    for judgement in example.judgements:
        first, stop = tokens.covering(judgement.start, judgement.end)
        if first < stop:
            start = max(judgement.start, tokens.span(first, stop)[0])
            match = judgement.match if judgement.match in MATCHES else "full"
            pairs.append((Candidate(start, judgement.end, first, stop, match, model_kind(judgement.kind)), judgement))
    return pairs


def labelled_samples(
    examples: Sequence[Example], types: Sequence[str], labelled: Collection[str], old: NeuralModel | None
) -> list[Sample]:
    """Make samples. Where the labels say nothing, as on a type that they never use, the old model's answer stands."""
    posts = [Tokens(example.text) for example in examples]
    beliefs = tag_probabilities(old, posts, 2 * len(types) + 1) if old else None
    samples = []
    for number, (example, tokens) in enumerate(zip(examples, posts, strict=True)):
        allowed = allowed_tags(replace(example, unlabelled=example.undecided), tokens, types, labelled)
        for span in example.rejected:
            first, stop = tokens.covering(span.start, span.end)
            # Its words may still be a part of a longer name, unless nothing else is marked there.
            if span.type in types and first < stop and allowed[first:stop, 0].all():
                allowed[first, 2 * types.index(span.type) + 1] = False
        verdicts = [
            Verdict(
                candidate, example.text[candidate.start : candidate.end], float(judgement.accepted), _JUDGEMENT_WEIGHT
            )
            for candidate, judgement in judged_candidates(example, tokens)
        ]
        sample = Sample(tokens.words, allowed, verdicts=verdicts)
        if old and beliefs:
            sample.soft = _within(beliefs[number], allowed, 2 * len(old.types) + 1)
        samples.append(sample)
    return samples


def _within(beliefs: Floats, allowed: NDArray[np.bool_], old_tags: int) -> Floats:
    """Keep the probabilities that the labels allow. A word that may be of a new type gets none."""
    kept = (beliefs + np.float32(1e-6)) * allowed
    is_open = allowed[:, old_tags:].any(1) & (allowed.sum(1) > 1)
    soft: Floats = kept / kept.sum(1, keepdims=True) * ~is_open[:, None]
    return soft


def confident_samples(model: NeuralModel, texts: Sequence[str]) -> list[Sample]:
    """Choose, for self-training, the posts on whose every word the model is sure. At most half have no name."""
    posts = [tokens for tokens in map(Tokens, texts) if tokens.words]
    named: list[Sample] = []
    empty: list[Sample] = []
    for tokens, beliefs in zip(posts, tag_probabilities(model, posts, 2 * len(model.types) + 1), strict=True):
        if beliefs.max(1).min() >= _CONFIDENT:
            sample = Sample(tokens.words, beliefs == beliefs.max(1, keepdims=True), weight=0.5)
            (named if beliefs.argmax(1).any() else empty).append(sample)
    return named + empty[: len(named)]
