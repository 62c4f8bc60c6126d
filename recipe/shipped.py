"""Finish the two shipped models: quantize them, fit the decision stage and the screen, and tune the taggers."""

import random
import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from namedrop.models.cascade.model import Cascade, default_checksum
from namedrop.models.decision.features import FEATURES, Rows, describe
from namedrop.models.decision.stage import Decision
from namedrop.models.neural.model import GRAPH_FILE, NeuralModel, Tuning, load_neural
from namedrop.text.span import NAME_TYPES
from namedrop.training.neural.decision import fit_decision
from namedrop.training.neural.export import quantize, save_model
from namedrop.training.neural.samples import Floats, Sample
from recipe.checkpoints import load_network
from recipe.corpora.splits import read_split
from recipe.corpora.tagged import TAGGED
from recipe.dev import Trial
from recipe.gold import with_noise
from recipe.history import read_history
from recipe.listed import Judged, judged_lists
from recipe.mentions import Sources
from recipe.mixes import POSTS_MIX
from recipe.networks import LARGE_SCHEDULE
from recipe.other_verdicts import other_verdicts
from recipe.particles import fit_particles
from recipe.screen import fit_screen

_DEFAULT_STAGES = (
    "small", "large", "vocabulary", "corpora", "posts", "average", "rehearsal", "second-average", "default",
)  # fmt: skip
_ACCURATE_STAGES = ("large", "large-vocabulary", "large-posts", "accurate")
_MEASURED_POSTS = 50
"""So many posts of each corpus are drawn to measure the activations on."""

_BATCH_POSTS = 2000
_UNTAGGED_SHARE = 0.1
"""So many rows are shown again without the tagger's answers, as a model that tags other types will show them."""

_GREATEST_WEIGHT = 20
_CHOSEN_LIST_ODDS = 2.2
"""The training lists' hits were drawn from whole streams. Users' posts are more often about their short lists."""


def finish_default(sources: Sources, work: Path) -> None:
    """Write `work/default` from `work/second-average`."""
    network, vocabulary = load_network(work / "second-average")
    graph = quantize(network, vocabulary, _some_of_everything(sources))
    labelled = (example for name in (*TAGGED, "parstwiner") for example in read_split(sources.data, name, "train"))
    model = NeuralModel(graph, vocabulary, NAME_TYPES, Tuning(), particles=fit_particles(labelled, sources.plan.seed))
    posts = [*judged_lists(sources, held_out=True), *other_verdicts(sources)]
    model.decision = train_decision(model, posts, sources.plan.seed)
    model.screen = fit_screen(model, sources)
    _tune(model, sources)
    save_model(work / "default", graph, network.config, model, recipe=read_history(work, *_DEFAULT_STAGES))


def finish_accurate(sources: Sources, work: Path) -> None:
    """Write `work/accurate` from `work/large-posts`, as a second opinion on `work/default`."""
    network, vocabulary = load_network(work / "large-posts")
    dampings = _frozen_dampings(work / "large")
    graph = quantize(network, vocabulary, _some_of_everything(sources), four_bit=True, dampings=dampings)
    first = load_neural(work / "default")
    # A blend of two networks' answers means much the same as one's, so the default's decision stage serves.
    model = Cascade(first, graph, vocabulary, NAME_TYPES, Tuning(), first.decision, first.particles)
    _tune(model, sources)
    record = {"follows": default_checksum(work / "default"), "recipe": read_history(work, *_ACCURATE_STAGES)}
    save_model(work / "accurate", graph, network.config, model, **record)


def _some_of_everything(sources: Sources) -> list[Sample]:
    rng = random.Random(sources.plan.seed)
    return with_noise(sources.corpus_samples(dict.fromkeys((*POSTS_MIX.corpora, *TAGGED), _MEASURED_POSTS), rng), rng)


def _frozen_dampings(folder: Path) -> dict[str, Floats]:
    """Return the damping with which each linear layer that training leaves alone was first rounded."""
    stored = {tensor.name: tensor for tensor in onnx.load(folder / GRAPH_FILE).graph.initializer}
    frozen = tuple(f"layers.{number}." for number in range(LARGE_SCHEDULE.frozen_layers))
    names = [name.removesuffix(".int8") for name in stored if name.startswith(frozen) and name.endswith(".int8")]
    return {
        name: numpy_helper.to_array(stored[f"{name}.damping"])
        if f"{name}.damping" in stored
        else np.ones(stored[f"{name}.int8"].dims[0], np.float32)
        for name in names
    }


def _tune(model: NeuralModel, sources: Sources) -> None:
    trial = Trial(model, sources)
    model.tuning = trial.tune()
    print(f"On the dev splits: {trial.summary(model.tuning)}", file=sys.stderr)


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
