"""Train the two networks: their taggers on every language, and their verifiers on real lists."""

from dataclasses import replace
from pathlib import Path

from namedrop.training.neural.fit import Schedule, fit
from recipe.checkpoints import load_network, save_network
from recipe.epochs import Epochs
from recipe.mentions import Sources
from recipe.mixes import Mix

_SMALL = Schedule(
    layer_decay=1, head_rate=5e-4, piece_rate=1.5e-3, positions=1600, verifier_weight=3, lexicon_dropout=0.08
)
CORPORA_SCHEDULE = replace(_SMALL, epochs=1, rate=5e-4)
POSTS_SCHEDULE = replace(_SMALL, epochs=3, rate=4e-4, seed=1)
REHEARSAL_SCHEDULE = replace(_SMALL, epochs=1, rate=1.5e-4, head_rate=2e-4, piece_rate=1e-3, seed=2)
LARGE_SCHEDULE = Schedule(epochs=1, rate=9e-5, layer_decay=0.95, head_rate=3e-4, frozen_layers=5, positions=600)


def train(source: str, target: str, mix: Mix, schedule: Schedule, sources: Sources, work: Path) -> None:
    """Go on from `work/source`, and write `work/target`."""
    network, vocabulary = load_network(work / source)
    schedule = replace(schedule, seed=schedule.seed + sources.plan.seed)
    fit(network, vocabulary, Epochs(mix, sources, work).draw, schedule, work / f"{target}.checkpoint")
    save_network(work / target, network, vocabulary)


def average(first: str, second: str, target: str, work: Path) -> None:
    """Write `work/target` with the mean of two networks' weights, where one was trained from the other.

    Training on labels erases much of what a network learned by distillation, and the mean keeps most of both.
    """
    network, vocabulary = load_network(work / first)
    other = load_network(work / second)[0].state_dict()
    network.load_state_dict({name: (own + other[name]) / 2 for name, own in network.state_dict().items()})
    save_network(work / target, network, vocabulary)
