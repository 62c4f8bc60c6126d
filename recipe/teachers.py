"""Fine-tune the two base-size teachers: first to tag, then to tag and verify."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from safetensors.torch import load_file, save_file

from namedrop.files import atomic_file
from namedrop.models.neural.model import NeuralModel, Tuning
from namedrop.models.neural.vocabulary import PieceVocabulary
from namedrop.text.span import NAME_TYPES
from namedrop.training.neural.export import quantize, save_model
from namedrop.training.neural.fit import Schedule, fit
from namedrop.training.neural.network import Network
from namedrop.training.neural.pretrained import load_pretrained
from namedrop.training.neural.samples import Sample
from recipe.gold import draw_examples, tagger_sample, with_noise
from recipe.mentions import Sources

_LAYERS = 10  # the top two of twelve serve the pretraining task, and cost a sixth of the time


@dataclass(frozen=True)
class Teacher:
    base: str
    tagging_mix: Mapping[str, int]
    verifying_mix: Mapping[str, int]
    written_shares: Mapping[str, float]
    """How often it reads the written posts of each language. "" is for the other languages."""


TEACHERS = {
    "english": Teacher(
        "FacebookAI/roberta-base",
        {"tweebank": 1600, "wnut17": 3300, "btc": 6500, "tweetner7": 5500, "twitter2015": 3900, "mitchell-en": 1600,
         "music": 900, "multiconer2-en": 1500, "snips": 400},
        {"tweebank": 1600, "wnut17": 3200, "btc": 1500, "tweetner7": 2200, "twitter2015": 2000, "films": 2100,
         "music": 1800, "multiconer2-en": 500, "snips": 900, "mit-movie": 400},
        {"en": 0.75, "": 0},
    ),
    "multilingual": Teacher(
        "FacebookAI/xlm-roberta-base",
        {"mitchell-es": 4500, "xlime-es": 2400, "xlime-it": 1500, "xlime-de": 1200, "parstwiner": 1500, "weibo": 1000,
         "multiconer1-es": 1000, "tweebank": 1600, "wnut17": 3300, "twitter2015": 2500, "tweetner7": 1500, "btc": 1500},
        {"mitchell-es": 3500, "xlime-es": 1500, "xlime-it": 600, "xlime-de": 600, "parstwiner": 700, "weibo": 500,
         "tweebank": 1600, "wnut17": 1600, "tweetner7": 1000, "btc": 1000, "films": 1400, "music": 900},
        {"en": 0.4, "": 1},
    ),
}  # fmt: skip


def load_teacher(name: str, weights: Path | None) -> tuple[Network, PieceVocabulary]:
    network, vocabulary = load_pretrained(TEACHERS[name].base, 2 * len(NAME_TYPES) + 1, _LAYERS)
    if weights:
        network.load_state_dict(load_file(weights), strict=False)
    return network, vocabulary


def save_teacher(network: Network, path: Path) -> None:
    """Without the piece table, which is not trained."""
    with atomic_file(path) as partial:
        save_file({key: value for key, value in network.state_dict().items() if key != "pieces.weight"}, partial)


def train_tagging(name: str, sources: Sources, work: Path, seed: int) -> None:
    def samples(rng: random.Random) -> list[Sample]:
        drawn = draw_examples(sources.data, TEACHERS[name].tagging_mix, rng)
        return with_noise([tagger_sample(example, corpus) for corpus, example in drawn], rng)

    network, vocabulary = load_teacher(name, None)
    fit(network, vocabulary, samples, Schedule(frozen_layers=2, seed=seed), work / f"{name}-tagging.checkpoint")
    save_teacher(network, work / f"{name}-tagging.safetensors")


def train_verifying(name: str, sources: Sources, work: Path, seed: int) -> None:
    teacher = TEACHERS[name]

    def samples(rng: random.Random) -> list[Sample]:
        shares = teacher.written_shares
        groups = [
            group for group in sources.groups for _ in range(int(shares.get(group.language, shares[""]) + rng.random()))
        ]
        written = sources.written_samples(groups, rng, swap=0.15)
        real = sources.corpus_samples(teacher.verifying_mix, rng) + sources.judged_samples()
        return with_noise(written + real, rng)

    network, vocabulary = load_teacher(name, work / f"{name}-tagging.safetensors")
    schedule = Schedule(rate=7e-5, frozen_layers=2, seed=seed + 1)
    fit(network, vocabulary, samples, schedule, work / f"{name}-verifying.checkpoint")
    save_teacher(network, work / f"{name}-verifying.safetensors")


def export_teacher(name: str, sources: Sources, work: Path, seed: int) -> None:
    """As int8, which labels posts about twice as fast."""
    network, vocabulary = load_teacher(name, work / f"{name}-verifying.safetensors")
    rng = random.Random(seed)
    samples = with_noise(sources.corpus_samples(dict.fromkeys(TEACHERS[name].verifying_mix, 30), rng), rng)
    graph = quantize(network, vocabulary, samples)
    save_model(work / name, graph, network.shape, NeuralModel(graph, vocabulary, NAME_TYPES, Tuning()))
