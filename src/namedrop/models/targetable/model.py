"""A linear SVM that accepts or rejects each longest match. Running it needs no training library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import tanh
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from namedrop.models.base import Prediction, Query
from namedrop.models.folder import writing_model
from namedrop.models.targetable.features import Describer, Description, Features
from namedrop.models.targetable.hashtags import Lexicon
from namedrop.models.targetable.neighbours import Neighbours
from namedrop.models.targetable.syntax import load_parser

LOWEST_SCORE = 0.001
"""The floor for a longest match. Other candidates score 0, so this threshold gives the paper's baseline."""

_HIGHEST_REJECTED_SCORE = 0.499
"""Rounding must not lift a rejected match to the threshold."""

_WEIGHTS, _LEXICON, _NEIGHBOURS = "weights.json", "lexicon.json", "neighbours.npz"


class Weights(NamedTuple):
    """The SVM's weights by feature name, for posts with a date and for posts without."""

    dated: Features
    undated: Features
    """Fitted without the time features: weights that count on them would reject most of a post with no date."""

    def margin(self, description: Description, *, is_dated: bool) -> float:
        """Return the SVM's decision value, which is positive for a mention."""
        weights = self.dated if is_dated else self.undated
        return sum(weights.get(name, 0.0) * value for name, value in (description.features | description.time).items())


@dataclass
class TargetableModel:
    """A classifier of catalog candidates. It tags no open entities."""

    describer: Describer
    weights: Weights
    types: tuple[str, ...] = ()
    uses_patterns: bool = False
    tag_threshold: float = 0.5
    find_threshold: float = 0.5

    def predict(self, queries: Sequence[Query], *, tag: bool, explain: bool = False) -> list[Prediction]:
        """Score each query's candidates. `tag` and `explain` have no effect."""
        return [Prediction([], self._scores(query)) for query in queries]

    def _scores(self, query: Query) -> list[float]:
        scores = [0.0] * len(query.candidates)
        for description in self.describer.describe(query) if scores else ():
            margin = self.weights.margin(description, is_dated=query.year is not None)
            score = max(round(0.5 + 0.5 * tanh(margin), 3), LOWEST_SCORE)
            scores[description.number] = score if margin > 0 else min(score, _HIGHEST_REJECTED_SCORE)
        return scores

    def save(self, folder: Path) -> None:
        """Write the model's folder."""
        describer = self.describer
        with writing_model(folder, "targetable", {"features": list(describer.groups)}) as partial:
            (partial / _WEIGHTS).write_bytes(orjson.dumps(self.weights._asdict()))
            (partial / _LEXICON).write_bytes(orjson.dumps(describer.lexicon.counts, option=orjson.OPT_SORT_KEYS))
            if describer.neighbours is not None:
                describer.neighbours.save(partial / _NEIGHBOURS)


def load(folder: Path, settings: Mapping[str, Any]) -> TargetableModel:
    """Load a model that `TargetableModel.save` wrote."""
    groups = tuple(settings["features"])
    if "syntactic" in groups:
        load_parser()  # say what is missing before any post is read
    lexicon = Lexicon(orjson.loads((folder / _LEXICON).read_bytes()))
    neighbours = Neighbours.load(folder / _NEIGHBOURS) if "supplementary" in groups else None
    weights = Weights(**orjson.loads((folder / _WEIGHTS).read_bytes()))
    return TargetableModel(Describer(groups, lexicon, neighbours), weights)
