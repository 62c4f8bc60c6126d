"""How Ashwini and Choi's models are scored, compared and blamed."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
from scipy.stats import binomtest
from sklearn.model_selection import GroupKFold

from namedrop import Catalog, Post, Recognizer
from namedrop.evaluation.protocol import comparable
from namedrop.evaluation.scores import Score
from namedrop.labels.example import Example
from namedrop.models.targetable.features import Describer
from namedrop.models.targetable.matches import TITLE_MATCHES, whole_word_matches
from namedrop.text.fold import fold
from namedrop.text.trim import trim
from namedrop.training.targetable.samples import LabelledMatch, queries
from namedrop.training.targetable.svm import fit_weights

YEAR = 2014
"""The tweets carry no dates. They are from December 2013 on."""

Mentions = set[tuple[int, int, int]]
"""Post, start and end."""

CAUSES = (
    "Candidates: no title of the four types (typo, abbreviation, not listed)",
    "Candidates: normalization removed it",
    "Candidates: a longer or earlier match took its words",
    "Classification: mention rejected",
    "Classification: other candidate accepted",
)


def gold(examples: Sequence[Example]) -> Mentions:
    return _mentions(examples, [example.spans for example in examples])


def found(
    examples: Sequence[Example], catalog: Catalog, model: Path, *, threshold: float | None = None, dated: bool = True
) -> Mentions:
    posts = [Post(example.text, created_at=datetime(YEAR, 1, 1) if dated else None) for example in examples]
    results = Recognizer(catalog, model=model, threshold=threshold).find_many(posts)
    return _mentions(examples, [result.entities for result in results])


def _mentions(examples: Sequence[Example], spans: Sequence[Sequence]) -> Mentions:
    return {
        (post, start, end)
        for post, (example, own) in enumerate(zip(examples, spans, strict=True))
        for start, end, _ in comparable(example, own, ["film"], handles=True)
    }


def score(truth: Mentions, predicted: Mentions) -> Score:
    return Score(len(truth & predicted), len(predicted), len(truth))


def mcnemar(truth: Mentions, before: Mentions, after: Mentions) -> tuple[int, int, float]:
    """The decisions that `after` fixes, those that it breaks, and the exact two-sided p."""
    repaired = len((before ^ truth) - (after ^ truth))
    broken = len((after ^ truth) - (before ^ truth))
    return repaired, broken, binomtest(repaired, repaired + broken).pvalue if repaired + broken else 1.0


def f1_interval(posts: int, truth: Mentions, predicted: Mentions) -> tuple[float, float]:
    """The middle 95% of F1 over resampled posts."""
    draws = np.random.default_rng(0).integers(posts, size=(2000, posts))
    correct, claimed, real = (
        np.bincount([post for post, _, _ in mentions], minlength=posts)[draws].sum(1)
        for mentions in (truth & predicted, predicted, truth)
    )
    low, high = np.percentile(2 * correct / (claimed + real), [2.5, 97.5])
    return low, high


def errors_by_cause(
    examples: Sequence[Example], catalog: Catalog, describer: Describer, longest: Mentions, predicted: Mentions
) -> Counter[str]:
    """Each miss goes to the first stage that lost it."""
    listed: Mentions = set()
    whole: Mentions = set()
    for post, query in queries(examples, catalog, YEAR):
        places = [(post, *trim(query.tokens.text, each.start, each.end)) for each in query.candidates]
        listed |= {place for place, each in zip(places, query.candidates, strict=True) if each.match in TITLE_MATCHES}
        whole |= {places[match.number] for match in whole_word_matches(describer.words(query), query)}
    truth = gold(examples)
    survivors = (listed, whole, longest, predicted)
    causes = Counter(
        next(cause for cause, kept in zip(CAUSES, survivors, strict=False) if miss not in kept)
        for miss in truth - predicted
    )
    causes[CAUSES[-1]] = len(predicted - truth)
    return causes


def cross_validated(examples: Sequence[Example], samples: Sequence[LabelledMatch]) -> Score:
    """Five folds that share no film. A post belongs to the commonest title that it spells, as a name or not."""
    titles = Counter(fold(examples[post].text[start:end]) for post, start, end in sorted(gold(examples)))
    common = [title for title, _ in titles.most_common() if len(title) > 3]
    texts = [fold(example.text) for example in examples]
    films = [next((title for title in common if title in text), text) for text in texts]
    accepted: list[bool] = []
    for _, posts in GroupKFold(5).split(texts, groups=films):
        held_out = set(posts.tolist())
        weights = fit_weights([sample for sample in samples if sample.post not in held_out])
        tested = (sample for sample in samples if sample.post in held_out)
        accepted += [sample.is_mention for sample in tested if weights.margin(sample.description, is_dated=True) > 0]
    return Score(sum(accepted), len(accepted), titles.total())
