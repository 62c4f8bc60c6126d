"""What a model says of a user's dev posts: its scores, and its best thresholds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from namedrop.evaluation.protocol import comparable
from namedrop.evaluation.scores import Labelled, Tally
from namedrop.labels.example import Example
from namedrop.models.base import Query
from namedrop.models.neural.model import NeuralModel, Tuning
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens
from namedrop.training.neural.tuning import BOOSTS, best_threshold
from namedrop.training.neural.user_samples import judged_candidates

_LEAST_TO_TUNE = 30
"""With fewer true spans or mentions in the dev posts, a chosen threshold would be noise."""


class DevAnswers:
    """A model's raw answers on the dev posts, to be read under any tuning. Only the `labelled` types count."""

    def __init__(self, model: NeuralModel, dev: Sequence[Example], labelled: Sequence[str]) -> None:
        self.tuning, self.dev, self.labelled = model.tuning, dev, labelled
        posts = [Tokens(example.text) for example in dev]
        self.judged = [judged_candidates(example, tokens) for example, tokens in zip(dev, posts, strict=True)]
        queries = [Query(tokens, [pair[0] for pair in pairs]) for tokens, pairs in zip(posts, self.judged, strict=True)]
        outputs = model.run(queries)
        self._predictions = cache(lambda boosts: model.interpret(queries, outputs, replace(self.tuning, boosts=boosts)))

    def tally(self, tuning: Tuning, *, spans: bool = True, mentions: bool = True) -> Tally:
        """Count the right and wrong tagged spans, catalog mentions, or both."""
        counts = Tally()
        predictions = self._predictions(tuple(tuning.boosts))
        for example, pairs, prediction in zip(self.dev, self.judged, predictions, strict=True):
            if spans:
                kept = [span for span in prediction.spans if span.score >= tuning.tag_threshold]
                counts.add(*self._gold_and_found(example, kept))
            if mentions:
                scored = [(each, score) for (_, each), score in zip(pairs, prediction.scores, strict=True)]
                counts.add(
                    ((each.start, each.end, each.kind) for each, _ in scored if each.accepted),
                    ((each.start, each.end, each.kind) for each, score in scored if score >= tuning.find_threshold),
                )
        return counts

    def _gold_and_found(self, example: Example, spans: Sequence[Span]) -> tuple[set[Labelled], set[Labelled]]:
        """In a post whose labels are not complete, only the spans that were judged count."""
        example = replace(example, unlabelled=example.undecided)
        gold, found = comparable(example, example.spans, self.labelled), comparable(example, spans, self.labelled)
        if not example.complete:
            found &= gold | comparable(example, example.rejected, self.labelled)
        return gold, found

    def best_tuning(self, *, with_boosts: bool) -> Tuning:
        """Choose both thresholds, and the boosts if asked.

        With no boosts, a name that is less likely than not gets no score, so no threshold can keep it.
        """
        tuning = self.tuning
        of_spans, of_mentions = partial(self.tally, mentions=False), partial(self.tally, spans=False)
        if of_spans(tuning).micro().gold >= _LEAST_TO_TUNE:
            boosts = BOOSTS if with_boosts else ()
            tuning = best_threshold(tuning, "tag_threshold", lambda each: of_spans(each).micro().f1, boosts)
        if of_mentions(tuning).micro().gold >= _LEAST_TO_TUNE:
            tuning = best_threshold(tuning, "find_threshold", lambda each: of_mentions(each).micro().f1)
        return tuning
