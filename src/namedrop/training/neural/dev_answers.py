"""What a model says of a user's dev posts: its scores, and its best thresholds."""

from collections.abc import Sequence
from dataclasses import replace

from namedrop.evaluation.protocol import comparable
from namedrop.evaluation.scores import Tally
from namedrop.labels.example import Example
from namedrop.models.base import Prediction, Query
from namedrop.models.neural.model import NeuralModel, Tuning
from namedrop.text.tokens import Tokens
from namedrop.training.neural.user_samples import judged_candidates

_LEAST_TO_TUNE = 30
"""With fewer true spans or mentions in the dev posts, a chosen threshold would be noise."""

_THRESHOLDS = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)


class DevAnswers:
    def __init__(self, model: NeuralModel, dev: Sequence[Example], labelled: Sequence[str]) -> None:
        self.tuning, self.dev, self.labelled = model.tuning, dev, labelled
        posts = [Tokens(example.text) for example in dev]
        self.judged = [judged_candidates(example, tokens) for example, tokens in zip(dev, posts, strict=True)]
        queries = [Query(tokens, [pair[0] for pair in pairs]) for tokens, pairs in zip(posts, self.judged, strict=True)]
        self.predictions: list[Prediction] = model.predict(queries, tag=True)

    def tally(self, tuning: Tuning, *, spans: bool = True, mentions: bool = True) -> Tally:
        counts = Tally()
        for example, pairs, prediction in zip(self.dev, self.judged, self.predictions, strict=True):
            if spans:
                example = replace(example, unlabelled=example.undecided)
                gold = comparable(example, example.spans, self.labelled)
                found = comparable(
                    example, [span for span in prediction.spans if span.score >= tuning.tag_threshold], self.labelled
                )
                counts.add(
                    gold,
                    found
                    if example.complete
                    else found & (gold | comparable(example, example.rejected, self.labelled)),
                )
            if mentions:
                scored = list(zip((pair[1] for pair in pairs), prediction.scores, strict=True))
                counts.add(
                    (judgement[:3] for judgement, _ in scored if judgement.accepted),
                    (judgement[:3] for judgement, score in scored if score >= tuning.find_threshold),
                )
        return counts

    def best_thresholds(self) -> Tuning:
        tuning = self.tuning
        for name, is_spans in (("tag_threshold", True), ("find_threshold", False)):
            options = [tuning, *(replace(tuning, **{name: cut}) for cut in _THRESHOLDS)]  # type: ignore[arg-type]
            scores = [self.tally(option, spans=is_spans, mentions=not is_spans).micro() for option in options]
            if scores[0].gold >= _LEAST_TO_TUNE:
                tuning = options[max(range(len(options)), key=lambda number: scores[number].f1)]
        return tuning
