"""Samples that teach the verifier real lists on real posts."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from namedrop.labels.names import OPEN_TYPE
from namedrop.text.span import NAME_TYPES
from namedrop.text.tokens import Tokens
from namedrop.training.neural.samples import Sample, Verdict
from recipe.listed import Judged
from recipe.verdicts import verdict

_CONTEXT = 16
"""Of a longer post, a sample keeps at least so many words on each side of a hit, where the post has them."""

_GREATEST_WEIGHT = 3
_SWAPPED_SHARE = 0.25
_TAG_WEIGHT = 0.5
# A brand's name may stand for its product, and a band is an organization.
_OTHER_TYPE = {"brand": "PRODUCT", "product": "ORGANIZATION", "artist": "ORGANIZATION"}


def hit_samples(posts: Iterable[Judged]) -> Iterator[Sample]:
    """Yield the words around each hit, with its verdicts."""
    by_text: dict[str, Tokens] = {}
    verdicts: dict[str, dict[tuple[int, int, str], Verdict]] = defaultdict(dict)
    for _, query, truths, weights in posts:
        tokens = by_text.setdefault(query.tokens.text, query.tokens)
        for candidate, is_true, weight in zip(query.candidates, truths, weights, strict=True):
            if is_true is not None:
                own = verdict(tokens, candidate, float(is_true), min(max(weight, 1), _GREATEST_WEIGHT))
                verdicts[tokens.text][candidate.start, candidate.end, candidate.kind] = own
    for tokens in by_text.values():
        by_start: dict[int, list[Verdict]] = defaultdict(list)
        for own in verdicts[tokens.text].values():
            first = min(max(own.candidate.first - _CONTEXT, 0), max(len(tokens.words) - 2 * _CONTEXT, 0))
            moved = own.candidate._replace(first=own.candidate.first - first, stop=own.candidate.stop - first)
            if moved.stop <= 2 * _CONTEXT:
                by_start[first].append(own._replace(candidate=moved))
        for first, inside in by_start.items():
            words = tokens.words[first : first + 2 * _CONTEXT]
            yield Sample(words, _implied_tags(words, inside), verdicts=inside, weight=_TAG_WEIGHT)


def _implied_tags(words: list[str], verdicts: list[Verdict]) -> NDArray[np.bool_]:
    """Allow a true hit only the tags of its kind's type. The other words may be anything."""
    allowed = np.ones((len(words), 2 * len(NAME_TYPES) + 1), np.bool_)
    for candidate, _, target, _ in verdicts:
        if target and candidate.kind in OPEN_TYPE and words[candidate.first][0].isalnum():
            types = (OPEN_TYPE[candidate.kind], _OTHER_TYPE.get(candidate.kind))
            allowed[candidate.first : candidate.stop] = [False, *(name in types for name in NAME_TYPES for _ in "BI")]
            allowed[candidate.first + 1 : candidate.stop, 1::2] = False
    return allowed


def with_hits_swapped(samples: list[Sample], rng: random.Random) -> Iterator[Sample]:
    """Give some true hits the words of another of their kind, so that the context is learned and not the name."""
    alike = defaultdict(list)
    for sample in samples:
        alike[_likeness(sample)].append(sample)
    for key, group in alike.items():
        for sample in group:
            yield _swapped(sample, rng.choice(group)) if key and rng.random() < _SWAPPED_SHARE else sample


def _likeness(sample: Sample) -> tuple[object, ...] | None:
    own = sample.verdicts[0]
    words = sample.words[own.candidate.first : own.candidate.stop]
    is_plain = all(each.surface == own.surface and each.target for each in sample.verdicts) and words[0][0] not in "#@"
    return (own.candidate.kind, own.candidate.match, len(words)) if is_plain else None


def _swapped(sample: Sample, other: Sample) -> Sample:
    own, theirs = sample.verdicts[0].candidate, other.verdicts[0]
    name = other.words[theirs.candidate.first : theirs.candidate.stop]
    verdicts = [each._replace(surface=theirs.surface) for each in sample.verdicts if each.candidate.first == own.first]
    return replace(sample, words=[*sample.words[: own.first], *name, *sample.words[own.stop :]], verdicts=verdicts)
