"""Score a model on the dev splits, and choose its calibration and thresholds there."""

import random
from dataclasses import replace
from statistics import mean

from namedrop.catalog.catalog import Catalog
from namedrop.corpora.catalogs import film_gazetteer
from namedrop.corpora.judged import read_judged
from namedrop.corpora.labelled import CORPORA, read_corpus, with_open_types
from namedrop.corpora.unlabelled import rough_year
from namedrop.corpora.written import read_written
from namedrop.evaluation.calibration import fit_calibration
from namedrop.evaluation.protocol import SHARED_TYPES, comparable, tally
from namedrop.evaluation.scores import Score
from namedrop.labels.example import Example
from namedrop.models.base import Query
from namedrop.models.neural.decode import logistic
from namedrop.models.neural.model import NeuralModel, Outputs, Tuning
from namedrop.models.neural.priors import PRIORS, priors_of
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens
from namedrop.training.neural.dev_answers import BOOSTS
from namedrop.training.recipe.mentions import Sources, is_film_dev
from namedrop.training.recipe.swaps import with_swapped_names
from namedrop.training.recipe.verdicts import truth

_TAGGED = ("tweebank", "wnut17", "twitter2015", "mitchell-es")
_THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)


class DevSets:
    def __init__(self, sources: Sources) -> None:
        self.tagged = {name: [*map(with_open_types, read_corpus(sources.data, name, "dev"))] for name in _TAGGED}
        self.queries = {
            name: [Query(Tokens(example.text)) for example in examples] for name, examples in self.tagged.items()
        }
        self.truths: dict[str, list[bool | None]] = {}
        for group in read_written("dev"):
            name = f"written-{group.language if group.language in ('en', 'es') else 'other'}"
            self._add(name, Catalog([group.name], type=group.kind), group.posts, None)
            self._add("written, no kind", Catalog([group.name]), group.posts, None)
        films = Catalog(film_gazetteer(sources.data))
        film_posts = [*filter(is_film_dev, read_corpus(sources.data, "films", "train"))]
        self._add("films", films, film_posts, ("WORK",))
        # Its few films were all seen in training, and none is an everyday word.
        titles = {"film": [group.name for group in read_written("dev") if group[:2] == ("film", "en")]}
        films.add(*titles["film"], type="film")
        rng = random.Random(0)
        swapped = [with_swapped_names(post, titles, rng) for post in film_posts * 4 if post.spans]
        self._add("films, other titles", films, swapped, ("WORK",))
        ordinary = read_corpus(sources.data, "tweebank", "dev") + read_corpus(sources.data, "wnut17", "dev")
        self._add("ordinary", Catalog(sources.catalogs["film"]), ordinary, CORPORA["tweebank"].labelled)
        untyped = Catalog(entry.name for entry in sources.catalogs["brand"])
        self._add("ordinary, no kind", untyped, ordinary, CORPORA["tweebank"].labelled)
        self._add("ordinary, brands", Catalog(sources.catalogs["brand"]), ordinary, CORPORA["tweebank"].labelled)
        self._add_judged(sources)

    def _add_judged(self, sources: Sources) -> None:
        """Each hit gets its entries back, and each post a year, so that a title's age can count."""
        judged, matcher = read_judged(sources.real_posts, "dev"), sources.matcher
        found = matcher.candidates([tokens.text for tokens, _ in judged.values()])
        rows = {(post, *hit[:2], hit.kind): hit.rows for post, (_, hits) in found.items() for hit in hits}
        self.queries["judged"] = []
        for post, (reference, (tokens, hits)) in enumerate(judged.items()):
            candidates = [hit._replace(rows=rows.get((post, *hit[:2], hit.kind), ())) for hit, _ in hits]
            self.queries["judged"].append(Query(tokens, candidates, rough_year(reference), matcher.entry, True))
        self.truths["judged"] = [is_true for _, hits in judged.values() for _, is_true in hits]

    def _add(self, name: str, catalog: Catalog, examples: list[Example], labelled: tuple[str, ...] | None) -> None:
        matcher = catalog.matcher()
        for position, (tokens, candidates) in matcher.candidates([example.text for example in examples]).items():
            self.queries.setdefault(name, []).append(Query(tokens, candidates, large_catalog=matcher.is_large))
            self.truths.setdefault(name, []).extend(
                truth(examples[position], tokens, each, labelled) for each in candidates
            )


class Trial:
    """A model's raw answers on the dev sets, to be read under any tuning."""

    def __init__(self, model: NeuralModel, dev: DevSets) -> None:
        self.model = model
        self.dev = dev
        self.outputs: dict[str, Outputs] = {
            name: model.run(queries, tag=name in dev.tagged) for name, queries in dev.queries.items()
        }

    def spans(self, name: str, tuning: Tuning) -> list[list[Span]]:
        return [found.spans for found in self.model.interpret(self.dev.queries[name], self.outputs[name], tuning)]

    def verdicts(self, name: str, tuning: Tuning) -> list[tuple[float, bool]]:
        predictions = self.model.interpret(self.dev.queries[name], self.outputs[name], tuning)
        scores = (score for prediction in predictions for score in prediction.scores)
        return [(score, true) for score, true in zip(scores, self.dev.truths[name], strict=True) if true is not None]

    def tag_f1(self, name: str, spans: list[list[Span]], threshold: float) -> float:
        kept = ([span for span in post if span.score >= threshold] for post in spans)
        return tally(self.dev.tagged[name], kept, SHARED_TYPES).micro().f1

    def tune(self) -> Tuning:
        def best_f1(boosts: tuple[float, float]) -> float:
            spans = {name: self.spans(name, Tuning(boosts)) for name in _TAGGED}
            return max(mean(self.tag_f1(name, spans[name], cut) for name in _TAGGED) for cut in (0.2, 0.3, 0.4))

        tuning = Tuning(max(BOOSTS, key=best_f1))
        tagged = [
            (span.score, found <= comparable(example, example.spans, SHARED_TYPES))
            for name in _TAGGED
            for example, spans in zip(self.dev.tagged[name], self.spans(name, tuning), strict=True)
            for span in spans
            if (found := comparable(example, [span], SHARED_TYPES))
        ]
        tuning = self._with_find_calibration(
            replace(tuning, tag_calibration=fit_calibration(*zip(*tagged, strict=True)))
        )
        spans = {name: self.spans(name, tuning) for name in _TAGGED}
        cut = max(_THRESHOLDS, key=lambda cut: mean(self.tag_f1(name, spans[name], cut) for name in _TAGGED))
        return replace(tuning, tag_threshold=cut)

    def _with_find_calibration(self, tuning: Tuning) -> Tuning:
        rows = []
        readings = [(name, self.dev.queries[name]) for name in self.dev.truths]
        # A short list meets ordinary posts too, and must not take their "up" for a film.
        readings.append(("ordinary", [query._replace(large_catalog=False) for query in self.dev.queries["ordinary"]]))
        for name, queries in readings:
            logits = self.outputs[name].logits
            columns = (logistic(logits).tolist(), self.dev.truths[name], priors_of(queries, logits.tolist()))
            rows += [
                (score, true, [prior in priors for prior in PRIORS])
                for score, true, priors in zip(*columns, strict=True)
                if true is not None
            ]
        slope, *shifts = fit_calibration(*zip(*rows, strict=True))
        return replace(tuning, find_slope=slope, find_shifts=dict(zip(PRIORS, shifts, strict=True)))

    def summary(self, tuning: Tuning) -> str:
        """F1 for each set. Candidates are scored one by one, and with few true ones the false alarms are counted."""
        lines = [
            f"{name} {100 * self.tag_f1(name, self.spans(name, tuning), tuning.tag_threshold):.1f}" for name in _TAGGED
        ]
        for name in self.dev.truths:
            verdicts = [(score >= tuning.find_threshold, true) for score, true in self.verdicts(name, tuning)]
            score = Score(sum(map(all, verdicts)), *map(sum, zip(*verdicts, strict=True)))
            lines.append(
                f"{name} {100 * score.f1:.1f} (P {100 * score.precision:.0f}, R {100 * score.recall:.0f})"
                if score.gold
                else f"{name} {score.predicted} false of {len(verdicts)}"
            )
        return ", ".join(lines)
