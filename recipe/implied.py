"""Verdicts that follow from a teacher's tags, for the cases that real catalog hits rarely show."""

import random
from collections.abc import Iterator
from dataclasses import replace

from namedrop.catalog.candidate import Candidate
from namedrop.catalog.kinds import ANY_NAME, KINDS
from namedrop.text.common import is_common
from namedrop.text.fold import fold
from namedrop.text.span import NAME_TYPES
from namedrop.training.neural.samples import Floats, Sample, Verdict

# A list seldom has a distinctive name as a brand by chance, and many brands bear a person's name.
_AS_BRAND = {"ORGANIZATION": 0.85, "PRODUCT": 0.85, "PERSON": 0.4}


def with_implied_verdicts(sample: Sample, rng: random.Random) -> Sample:
    """Plain words are no names of any kind. Tagged ones are names, and may well be the brand that a list says."""
    assert sample.soft is not None
    words, added = sample.words, {}

    def add(first: int, stop: int, kind: str, target: float) -> None:
        surface = " ".join(words[first:stop]).lstrip("#")
        added[first, stop, kind] = Verdict(Candidate(0, len(surface), first, stop, "full", kind), surface, target, 0.5)

    plain = [at for at, word in enumerate(words) if len(word) > 2 and word.isalpha() and sample.soft[at, 0] > 0.97]
    for at in rng.sample(plain, min(len(plain), 2)):
        add(at, at + 1, ANY_NAME if rng.random() < 0.7 else rng.choice(KINDS), 0)
    for first, stop, name_type in _sure_spans(sample.soft):
        if rng.random() < 0.5:
            add(first, stop, ANY_NAME, 0.97)
        is_distinctive = stop - first > 1 or not is_common(fold(words[first]))
        if name_type in _AS_BRAND and (name_type != "PERSON" or is_distinctive) and rng.random() < _AS_BRAND[name_type]:
            add(first, stop, "brand", _AS_BRAND[name_type])
    kept = [old for old in sample.verdicts if (*old.candidate[2:4], old.candidate.kind) not in added]
    return replace(sample, verdicts=[*kept, *added.values()])


def _sure_spans(probabilities: Floats) -> Iterator[tuple[int, int, str]]:
    tags = probabilities.argmax(1).tolist()
    for first, tag in enumerate(tags):
        if tag % 2 and probabilities[first, 0] < 0.2:
            stop = first + 1
            while stop < len(tags) and tags[stop] == tag + 1:
                stop += 1
            yield first, stop, NAME_TYPES[tag // 2]
