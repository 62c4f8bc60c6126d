"""Choose a model's decoding boosts, calibration and tag threshold on the dev splits."""

from dataclasses import replace
from statistics import mean

from namedrop.evaluation.calibration import fit_calibration
from namedrop.evaluation.protocol import SHARED_TYPES, comparable, tally
from namedrop.models.base import Query
from namedrop.models.neural.model import NeuralModel, Tuning
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens
from namedrop.training.neural.dev_answers import BOOSTS
from recipe.corpora.labelled import with_open_types
from recipe.mentions import Sources

_TAGGED = ("tweebank", "wnut17", "twitter2015", "mitchell-es", "posts-en", "posts-pt", "posts-ar", "posts-ko")
_THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)


class Trial:
    """A model's raw answers on the dev splits, to be read under any tuning."""

    def __init__(self, model: NeuralModel, sources: Sources) -> None:
        self.model = model
        self.examples = {name: [*map(with_open_types, sources.dev_examples(name))] for name in _TAGGED}
        self.queries = {name: [Query(Tokens(each.text)) for each in own] for name, own in self.examples.items()}
        self.outputs = {name: model.run(queries) for name, queries in self.queries.items()}

    def spans(self, name: str, tuning: Tuning) -> list[list[Span]]:
        return [found.spans for found in self.model.interpret(self.queries[name], self.outputs[name], tuning)]

    def tag_f1(self, name: str, spans: list[list[Span]], threshold: float) -> float:
        kept = ([span for span in post if span.score >= threshold] for post in spans)
        return tally(self.examples[name], kept, SHARED_TYPES).micro().f1

    def tune(self) -> Tuning:
        def best_f1(boosts: tuple[float, float]) -> float:
            spans = {name: self.spans(name, Tuning(boosts)) for name in _TAGGED}
            return max(mean(self.tag_f1(name, spans[name], cut) for name in _TAGGED) for cut in (0.2, 0.3, 0.4))

        tuning = Tuning(max(BOOSTS, key=best_f1))
        tagged = [
            (span.score, found <= comparable(example, example.spans, SHARED_TYPES))
            for name in _TAGGED
            for example, spans in zip(self.examples[name], self.spans(name, tuning), strict=True)
            for span in spans
            if (found := comparable(example, [span], SHARED_TYPES))
        ]
        tuning = replace(tuning, tag_calibration=fit_calibration(*zip(*tagged, strict=True)))
        spans = {name: self.spans(name, tuning) for name in _TAGGED}
        cut = max(_THRESHOLDS, key=lambda cut: mean(self.tag_f1(name, spans[name], cut) for name in _TAGGED))
        return replace(tuning, tag_threshold=cut)

    def summary(self, tuning: Tuning) -> str:
        """Return the F1 on each split."""
        scores = (self.tag_f1(name, self.spans(name, tuning), tuning.tag_threshold) for name in _TAGGED)
        return ", ".join(f"{name} {100 * score:.1f}" for name, score in zip(_TAGGED, scores, strict=True))
