"""Rule out a long catalog's hopeless candidates before the network reads their post.

With 36,000 films, two posts in three hold an ordinary word that is a title. A linear model of the nearby words,
fitted to the whole model's own scores, rejects most of those, so that `find` can skip the post.
"""

from collections.abc import Mapping, Sequence
from itertools import repeat
from math import sqrt
from pathlib import Path
from typing import NamedTuple

import orjson

from namedrop.catalog.bounds import CHOSEN_LIST
from namedrop.catalog.candidate import Candidate
from namedrop.catalog.kinds import WORK_KINDS
from namedrop.models.base import Prediction, Query, Reasons
from namedrop.models.neural.vocabulary import casing
from namedrop.text.usage import UNKNOWN, usage

SCREEN_FILE = "screen.json"

_REJECTED = Reasons(against=("these are ordinary words", "the words around it do not suggest this kind of name"))
_EDGE = ("", "")
"""The words beyond each end of a post."""


def is_doubtful(query: Query, candidate: Candidate) -> bool:
    """Tell whether a candidate is a known word or phrase that a long catalog lists as a work. Few are mentions."""
    is_long = query.matcher is not None and query.matcher.size > CHOSEN_LIST
    return is_long and candidate.kind in WORK_KINDS and usage(candidate.key) is not UNKNOWN


def with_rejected(prediction: Prediction, passed: Sequence[bool], *, explain: bool) -> Prediction:
    """Complete a prediction for the candidates that passed the screen. The others score 0."""
    scores, reasons = iter(prediction.scores), iter(prediction.reasons)
    return Prediction(
        prediction.spans,
        [next(scores) if flag else 0.0 for flag in passed],
        [next(reasons) if flag else _REJECTED for flag in passed] if explain else (),
    )


def post_features(words: Sequence[str]) -> set[str]:
    """Return the features that a post's candidates share: its words in lower case."""
    return set(map(str.lower, words))


def candidate_features(query: Query, candidate: Candidate) -> tuple[str, ...]:
    """Return the features of a candidate. Each holds a space, so none is also a word."""
    words, first, stop = query.tokens.words, candidate.first, candidate.stop
    second_before, before = (*_EDGE, *words[max(first - 2, 0) : first])[-2:]
    after, second_after = (*words[stop : stop + 2], *_EDGE)[:2]
    surface, used = query.tokens.text[candidate.start : candidate.end], usage(candidate.key)
    sign = "" if words[first][0].isalnum() else words[first][0]
    look = f"{casing(surface)}{sign}"
    cases = f"{casing(before)}{look}{casing(after)}"
    before, after = before.lower(), after.lower()
    return (
        f"form {candidate.kind} {candidate.form:d} {candidate.change:d}",
        f"key {candidate.key}",
        f"frequency {look} {int(2 * used.zipf)} {min(stop - first, 3)}",
        f"frequency in lower case {int(2 * used.lower_zipf)} {min(stop - first, 3)}",
        f"lower {look} {int(10 * used.lower_share)} {first == 0}",
        f"size {look} {min(len(surface), 14)} {len(surface) + 1 < len(words[first])}",
        f"cases {cases} {casing(second_before)}",
        f"before {before}",
        f"after {after}",
        f"look before {look} {before}",
        f"look after {look} {after}",
        f"second before {second_before.lower()}",
        f"second after {second_after.lower()}",
    )


class Screen(NamedTuple):
    """A logistic regression on the features of a candidate and of its post."""

    weights: Mapping[str, float]
    bias: float
    cutoff: float
    """A candidate whose logit is lower is rejected."""

    def logits(self, query: Query, candidates: Sequence[Candidate]) -> list[float]:
        """Return the log odds that each of these candidates of a post is a mention."""
        weight, words = self.weights.get, post_features(query.tokens.words)
        # The weights are whole numbers of hundredths, so that the order of a set cannot change their sum.
        shared = sum(map(weight, words, repeat(0))) / sqrt(len(words))
        own = (sum(map(weight, candidate_features(query, candidate), repeat(0))) for candidate in candidates)
        return [self.bias + (shared + total) / 100 for total in own]

    def passes(self, query: Query) -> list[bool]:
        """Tell which of a post's candidates the network should judge."""
        flags = [not is_doubtful(query, candidate) for candidate in query.candidates]
        if doubtful := [number for number, flag in enumerate(flags) if not flag]:
            logits = self.logits(query, [query.candidates[number] for number in doubtful])
            for number, logit in zip(doubtful, logits, strict=True):
                flags[number] = logit >= self.cutoff
        return flags

    @classmethod
    def load(cls, path: Path) -> "Screen":
        """Read what `save` wrote."""
        return cls(**orjson.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        """Write it as JSON."""
        path.write_bytes(orjson.dumps(self._asdict()))
