"""What a model says of a user's dev posts: its scores, and its best thresholds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from namedrop.evaluation.protocol import comparable
from namedrop.evaluation.scores import Tally
from namedrop.labels.example import Example
from namedrop.models.base import Query
from namedrop.models.neural.model import NeuralModel, Tuning
from namedrop.text.tokens import Tokens
from namedrop.training.neural.user_samples import judged_candidates

_LEAST_TO_TUNE = 30
"""With fewer true spans or mentions in the dev posts, a chosen threshold would be noise."""

BOOSTS = [(begin, go_on) for begin in (1.5, 2.5, 4.0) for go_on in (1.0, 1.5, 2.5)]
_THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)


class DevAnswers:
    def __init__(self, model: NeuralModel, dev: Sequence[Example], labelled: Sequence[str]) -> None:
        self.tuning, self.dev, self.labelled = model.tuning, dev, labelled
        posts = [Tokens(example.text) for example in dev]
        self.judged = [judged_candidates(example, tokens) for example, tokens in zip(dev, posts, strict=True)]
        queries = [Query(tokens, [pair[0] for pair in pairs]) for tokens, pairs in zip(posts, self.judged, strict=True)]
        outputs = model.run(queries)
        self._predictions = cache(lambda boosts: model.interpret(queries, outputs, replace(self.tuning, boosts=boosts)))

    def tally(self, tuning: Tuning, *, spans: bool = True, mentions: bool = True) -> Tally:
        counts = Tally()
        for example, pairs, prediction in zip(
            self.dev, self.judged, self._predictions(tuple(tuning.boosts)), strict=True
        ):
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

    def best_tuning(self, *, with_boosts: bool) -> Tuning:
        """With no boosts, a name that is less likely than not gets no score, so no threshold can keep it."""
        boosts = [self.tuning.boosts, *BOOSTS * with_boosts]
        options = [replace(self.tuning, boosts=pair, tag_threshold=cut) for pair in boosts for cut in _THRESHOLDS]
        tuning = self._best([self.tuning, *options], spans=True)
        return self._best([tuning, *(replace(tuning, find_threshold=cut) for cut in _THRESHOLDS)], spans=False)

    def _best(self, options: list[Tuning], *, spans: bool) -> Tuning:
        scores = [self.tally(option, spans=spans, mentions=not spans).micro() for option in options]
        if scores[0].gold < _LEAST_TO_TUNE:
            return options[0]
        return options[max(range(len(options)), key=lambda number: scores[number].f1)]
