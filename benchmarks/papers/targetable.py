"""Ashwini and Choi's Tables 9 and 10, from model folders that run behind a `Recognizer`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from benchmarks.papers import targetable_scoring as scoring
from benchmarks.papers.markdown_table import table
from benchmarks.papers.targetable_scoring import YEAR, Mentions
from namedrop import Catalog
from namedrop.evaluation.scores import Score
from namedrop.files import atomic_file
from namedrop.labels.example import Example
from namedrop.models.targetable.features import FEATURE_GROUPS, Describer
from namedrop.models.targetable.hashtags import Lexicon
from namedrop.models.targetable.model import LOWEST_SCORE, TargetableModel
from namedrop.models.targetable.neighbours import Neighbours
from namedrop.training.targetable.samples import collect_samples
from namedrop.training.targetable.svm import fit_weights
from namedrop.training.targetable.train import gazetteer_words
from namedrop.training.targetable.vectors import train_neighbours
from recipe.corpora.catalogs import film_gazetteer
from recipe.corpora.labelled import read_corpus
from recipe.corpora.overlap import letters

TESTS = {"Seen films": "films", "Unseen films": "films-unseen"}
PAPER_F1 = {
    "Baseline": (25.13, 24.18),
    "Model 1": (40.09, 68.09),
    "Model 2": (73.97, 76.85),
    "Model 3": (76.19, 78.70),
    "Model 4": (76.39, 76.01),
}
FINAL = "Model 3"
STRIPPED_WORDS = frozenset("and at by for from i in is my of on to with".split())
"""The published gazetteer has these taken out of most titles, though the paper's rules keep them in a post."""


def tables(data: Path, cache: Path | None = None) -> Iterator[str]:
    """Markdown tables. The word vectors' neighbours are kept in `cache`, if one is given."""
    with TemporaryDirectory() as scratch:
        experiment = Experiment(data, Path(scratch), cache or Path(scratch))
        yield experiment.scores()
        yield experiment.significance()
        yield experiment.errors()
        yield experiment.variations()
        yield experiment.stripped_baseline()


class Experiment:
    """Models 1 to 4, and what each finds in the two evaluation sets."""

    def __init__(self, data: Path, scratch: Path, cache: Path) -> None:
        self.scratch = scratch
        self.catalog = Catalog(film_gazetteer(data))
        self.tests = [read_corpus(data, name, "test") for name in TESTS.values()]
        self.truths = [scoring.gold(test) for test in self.tests]
        self.published = read_corpus(data, "films", "train")
        reserved = {letters(example.text) for example in chain(*self.tests)}
        training = [example for example in self.published if letters(example.text) not in reserved]
        lexicon = gazetteer_words(self.catalog)
        neighbours = _neighbours(data, training, lexicon, cache)

        self.describers: dict[str, Describer] = {}
        self.cross_validated: dict[str, Score] = {}
        for size in range(1, len(FEATURE_GROUPS) + 1):
            name, groups = f"Model {size}", FEATURE_GROUPS[:size]
            describer = self.describers[name] = Describer(
                groups, lexicon, neighbours if "supplementary" in groups else None
            )
            samples = collect_samples(training, self.catalog, describer, YEAR)
            TargetableModel(describer, fit_weights(samples)).save(scratch / name)
            self.cross_validated[name] = scoring.cross_validated(training, samples)
        mentions = sum(sample.is_mention for sample in samples)
        self.cross_validated["Baseline"] = Score(mentions, len(samples), len(scoring.gold(training)))
        self.found = {"Baseline": self._found("Model 1", threshold=LOWEST_SCORE)}
        self.found |= {name: self._found(name) for name in self.describers}

    def _found(self, model: str, tests: Sequence[Sequence[Example]] = (), **options: float) -> list[Mentions]:
        return [scoring.found(test, self.catalog, self.scratch / model, **options) for test in tests or self.tests]

    def scores(self) -> str:
        rows = []
        for name, found in self.found.items():
            row = [name]
            for truth, predicted, paper in zip(self.truths, found, PAPER_F1[name], strict=True):
                row += [*_percentages(scoring.score(truth, predicted)), f"{paper:.2f}"]
            rows.append([*row, _percentages(self.cross_validated[name])[-1]])
        header = [title for test in TESTS for title in (f"{test}: P", "R", "F1", "paper's F1")]
        return table("Scores (Table 9)", ["", *header, "Cross-validation F1"], rows)

    def significance(self) -> str:
        rows = []
        for before, after in pairwise(self.found):
            row = [f"{before} to {after}"]
            for sets in zip(self.truths, self.found[before], self.found[after], strict=True):
                fixed, broken, p = scoring.mcnemar(*sets)
                row += [str(fixed), str(broken), "< 0.0001" if p < 0.0001 else f"{p:.4f}"]
            rows.append(row)
        header = [title for test in TESTS for title in (f"{test}: fixed", "broken", "p")]
        return table("McNemar tests", ["", *header], rows)

    def errors(self) -> str:
        counts = [
            scoring.errors_by_cause(test, self.catalog, self.describers[FINAL], longest, predicted)
            for test, longest, predicted in zip(self.tests, self.found["Baseline"], self.found[FINAL], strict=True)
        ]
        total = sum(count.total() for count in counts)
        rows = (
            [cause, *(str(count[cause]) for count in counts), f"{sum(count[cause] for count in counts) / total:.1%}"]
            for cause in scoring.CAUSES
        )
        return table(f"{FINAL}'s errors by stage (Table 10)", ["", *TESTS, "Share"], rows)

    def variations(self) -> str:
        describer = self.describers[FINAL]
        weights = fit_weights(collect_samples(self.published, self.catalog, describer, YEAR))
        TargetableModel(describer, weights).save(self.scratch / "published")
        unmasked = [[replace(example, unlabelled=()) for example in test] for test in self.tests]
        rows = []
        for name, found in {
            "As above": self.found[FINAL],
            "Trained with the posts that the test sets repeat": self._found("published"),
            "Unlabelled trailing hashtags count as errors": self._found(FINAL, unmasked),
            "Posts without dates": self._found(FINAL, dated=False),
        }.items():
            row = [name]
            for test, truth, predicted in zip(self.tests, self.truths, found, strict=True):
                low, high = scoring.f1_interval(len(test), truth, predicted)
                row.append(f"{100 * scoring.score(truth, predicted).f1:.2f} ({100 * low:.0f} to {100 * high:.0f})")
            rows.append(row)
        return table(f"{FINAL}'s F1 under other conditions, with 95% intervals", ["", *TESTS], rows)

    def stripped_baseline(self) -> str:
        rows = []
        for name, test, truth, found in zip(TESTS, self.tests, self.truths, self.found["Baseline"], strict=True):
            kept = {at for at in found if test[at[0]].text[at[1] : at[2]].lower() not in STRIPPED_WORDS}
            rows.append([name, *_percentages(scoring.score(truth, kept))])
        return table("The baseline without matches that are one function word", ["", "P", "R", "F1"], rows)


def _neighbours(data: Path, training: Sequence[Example], lexicon: Lexicon, cache: Path) -> Neighbours:
    path = cache / "neighbours.npz"
    if not path.is_file():
        cache.mkdir(parents=True, exist_ok=True)
        with atomic_file(path) as partial:
            train_neighbours(chain(_reviews(data), (example.text for example in training)), lexicon).save(partial)
    return Neighbours.load(path)


def _reviews(data: Path) -> Iterator[str]:
    """Pang and Lee's sentences."""
    for corpus in ("movie_reviews", "sentence_polarity", "subjectivity"):
        with ZipFile(data / "raw-movie-reviews" / f"{corpus}.zip") as archive:
            for name in sorted(archive.namelist()):
                if not name.endswith("/") and "README" not in name:
                    yield from archive.read(name).decode("cp1252", "replace").splitlines()


def _percentages(score: Score) -> list[str]:
    return [f"{100 * value:.2f}" for value in (score.precision, score.recall, score.f1)]
