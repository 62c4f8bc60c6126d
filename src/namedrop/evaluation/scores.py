"""Exact-span precision, recall and F1."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

Labelled = tuple[int, int, str]
"""Start, end and type."""


class Score(NamedTuple):
    """The numbers of correct, predicted and gold spans. A ratio with nothing to divide by is 0."""

    correct: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        """The share of predicted spans that are correct."""
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        """The share of gold spans that were predicted."""
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.correct / (self.predicted + self.gold) if self.correct else 0.0


@dataclass
class Tally:
    """Span counts by type, summed over posts."""

    correct: Counter[str] = field(default_factory=Counter)
    predicted: Counter[str] = field(default_factory=Counter)
    gold: Counter[str] = field(default_factory=Counter)

    def add(self, gold: Iterable[Labelled], predicted: Iterable[Labelled]) -> None:
        """Count the spans of one post."""
        gold, predicted = set(gold), set(predicted)
        self.gold.update(name for _, _, name in gold)
        self.predicted.update(name for _, _, name in predicted)
        self.correct.update(name for _, _, name in gold & predicted)

    def by_type(self) -> dict[str, Score]:
        """Return the score of each type, in alphabetical order."""
        types = sorted(self.gold | self.predicted)
        return {name: Score(self.correct[name], self.predicted[name], self.gold[name]) for name in types}

    def micro(self) -> Score:
        """Return the micro-averaged score over all types."""
        return Score(self.correct.total(), self.predicted.total(), self.gold.total())
