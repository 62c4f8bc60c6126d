"""Choose a model's decoding boosts, calibration and tag threshold on the dev splits."""

from dataclasses import replace
from statistics import mean

from namedrop.evaluation.calibration import fit_calibration
from namedrop.evaluation.protocol import SHARED_TYPES, comparable, tally
from namedrop.models.base import Query
from namedrop.models.neural.model import NeuralModel, Tuning
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens
from namedrop.training.neural.tuning import BOOSTS, best_threshold
from recipe.corpora.labelled import with_open_types
from recipe.mentions import Sources

_TAGGED = ("tweebank", "wnut17", "twitter2015", "mitchell-es", "posts-en", "posts-pt", "posts-ar", "posts-ko")


class Trial:
    """A model's raw answers on the dev splits, to be read under any tuning."""

    def __init__(self, model: NeuralModel, sources: Sources) -> None:
        self.model = model
        self.examples = {name: [*map(with_open_types, sources.dev_examples(name))] for name in _TAGGED}
        self.queries = {name: [Query(Tokens(each.text)) for each in own] for name, own in self.examples.items()}
        self.outputs = {name: model.run(queries) for name, queries in self.queries.items()}
        self._spans: dict[tuple[object, ...], list[list[Span]]] = {}

    def spans(self, name: str, tuning: Tuning) -> list[list[Span]]:
        """Return each post's spans in a split, those under the threshold too."""
        key = (name, *tuning.boosts, *tuning.tag_calibration)
        if key not in self._spans:
            predictions = self.model.interpret(self.queries[name], self.outputs[name], tuning)
            self._spans[key] = [prediction.spans for prediction in predictions]
        return self._spans[key]

    def f1(self, name: str, tuning: Tuning) -> float:
        """Return the F1 on a split, over people, organizations and places."""
        kept = ([span for span in post if span.score >= tuning.tag_threshold] for post in self.spans(name, tuning))
        return tally(self.examples[name], kept, SHARED_TYPES).micro().f1

    def _mean_f1(self, tuning: Tuning) -> float:
        return mean(self.f1(name, tuning) for name in _TAGGED)

    def tune(self) -> Tuning:
        """Choose the boosts, then calibrate the scores, then choose the threshold."""
        first, *others = BOOSTS
        tuning = best_threshold(Tuning(first), "tag_threshold", self._mean_f1, others)
        tagged = [
            (span.score, found <= comparable(example, example.spans, SHARED_TYPES))
            for name in _TAGGED
            for example, spans in zip(self.examples[name], self.spans(name, tuning), strict=True)
            for span in spans
            if (found := comparable(example, [span], SHARED_TYPES))
        ]
        tuning = replace(tuning, tag_calibration=fit_calibration(*zip(*tagged, strict=True)))
        return best_threshold(tuning, "tag_threshold", self._mean_f1)

    def summary(self, tuning: Tuning) -> str:
        """Return the F1 on each split."""
        return ", ".join(f"{name} {100 * self.f1(name, tuning):.1f}" for name in _TAGGED)
