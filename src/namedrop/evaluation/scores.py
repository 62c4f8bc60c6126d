"""Exact-span precision, recall and F1."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

Labelled = tuple[int, int, str]
"""Start, end and type."""


class Score(NamedTuple):
    correct: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.predicted + self.gold) if self.correct else 0.0


@dataclass
class Tally:
    """Counts by type, added to a post at a time."""

    correct: Counter[str] = field(default_factory=Counter)
    predicted: Counter[str] = field(default_factory=Counter)
    gold: Counter[str] = field(default_factory=Counter)

    def add(self, gold: Iterable[Labelled], predicted: Iterable[Labelled]) -> None:
        gold, predicted = set(gold), set(predicted)
        self.gold.update(span[2] for span in gold)
        self.predicted.update(span[2] for span in predicted)
        self.correct.update(span[2] for span in gold & predicted)

    def by_type(self) -> dict[str, Score]:
        types = sorted(self.gold | self.predicted)
        return {name: Score(self.correct[name], self.predicted[name], self.gold[name]) for name in types}

    def micro(self) -> Score:
        return Score(self.correct.total(), self.predicted.total(), self.gold.total())
