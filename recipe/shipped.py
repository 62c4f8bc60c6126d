"""Finish the two shipped models: fit each one's decision stage, and tune its tagger."""

import sys
from itertools import chain
from pathlib import Path

import numpy as np

from namedrop.models.cascade.model import Cascade, default_checksum
from namedrop.models.decision.features import FEATURES, Rows, describe
from namedrop.models.decision.stage import Decision
from namedrop.models.folder import read_manifest
from namedrop.models.neural.model import GRAPH_FILE, NeuralModel, load_neural, load_parts
from namedrop.training.neural.decision import fit_decision
from namedrop.training.neural.export import save_model
from namedrop.training.neural.network import Shape
from recipe.dev import Trial
from recipe.listed import Judged, judged_lists
from recipe.mentions import Sources
from recipe.other_verdicts import other_verdicts

_BATCH_POSTS = 2000
_UNTAGGED_SHARE = 0.1
"""So many rows are shown again without the tagger's answers, as a model that tags other types will show them."""

_GREATEST_WEIGHT = 20
_CHOSEN_LIST_ODDS = 2.2
"""The training lists' hits were drawn from whole streams. Users' posts are more often about their short lists."""


def finish_default(sources: Sources, work: Path, seed: int) -> None:
    """Write `work/default` from `work/blend`."""
    _finish(load_neural(work / "blend"), work / "blend", work / "default", sources, seed)


def finish_accurate(sources: Sources, work: Path, seed: int) -> None:
    """Write `work/accurate` from `work/large`, as a second opinion on `work/default`."""
    parts = load_parts(work / "large", read_manifest(work / "large")["settings"])
    model = Cascade(load_neural(work / "default"), *parts)
    _finish(model, work / "large", work / "accurate", sources, seed, default_checksum(work / "default"))


def _finish(
    model: NeuralModel, source: Path, target: Path, sources: Sources, seed: int, follows: str | None = None
) -> None:
    posts = list(chain(judged_lists(sources.data, seed, held_out=True), other_verdicts(sources, seed)))
    model.decision = train_decision(model, posts, seed)
    trial = Trial(model, sources.data)
    model.tuning = trial.tune()
    print(f"{target.name} on the dev splits: {trial.summary(model.tuning)}", file=sys.stderr)
    shape = Shape(**read_manifest(source)["settings"]["shape"])
    save_model(target, (source / GRAPH_FILE).read_bytes(), shape, model, follows=follows)


def train_decision(model: NeuralModel, posts: list[Judged], seed: int) -> Decision:
    """Fit a decision stage to a model's answers on posts that it has not learned from."""
    rows, truths, weights = labelled_rows(model, posts, seed)
    is_short = rows[:, FEATURES.index("list.length")] == 0
    weights = np.minimum(weights, _GREATEST_WEIGHT) * np.where(is_short & (truths > 0), _CHOSEN_LIST_ODDS, 1)
    return fit_decision(rows, truths, weights, seed)


def labelled_rows(model: NeuralModel, posts: list[Judged], seed: int) -> tuple[Rows, Rows, Rows]:
    """Return the features, truths and weights of the candidates that stand for any hits."""
    tagged, untagged = [], []
    for start in range(0, len(posts), _BATCH_POSTS):
        queries = [post.query for post in posts[start : start + _BATCH_POSTS]]
        beliefs = model.run(queries, tag=False).beliefs
        tagged.append(describe(queries, beliefs, model.types))
        untagged.append(describe(queries, beliefs, ()))
    truths = np.array([bool(is_true) for post in posts for is_true in post.truths], np.float64)
    weights = np.array([weight for post in posts for weight in post.weights], np.float64)
    kept = np.flatnonzero(weights)
    again = kept[np.random.default_rng(seed).random(len(kept)) < _UNTAGGED_SHARE]
    both = np.concatenate([kept, again])
    return np.vstack([np.vstack(tagged)[kept], np.vstack(untagged)[again]]), truths[both], weights[both]
