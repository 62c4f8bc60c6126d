"""Train the two networks from what the teachers said."""

import random
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import torch

from namedrop.models.neural.model import NeuralModel, Tuning
from namedrop.models.neural.vocabulary import PieceVocabulary, spoken_form
from namedrop.text.span import NAME_TYPES
from namedrop.training.neural.export import quantize, save_model
from namedrop.training.neural.fit import Schedule, fit
from namedrop.training.neural.network import Network
from namedrop.training.neural.rounding import pack_four_bit, unpack_four_bit
from namedrop.training.neural.samples import Sample
from recipe.distil import GOLD_MIX, Lessons
from recipe.mentions import Sources
from recipe.pruning import prune_tokenizer, with_pieces
from recipe.student import new_student
from recipe.teachers import load_teacher

_ACCURATE_PIECES = 50_000  # what fits beside ten layers in 95 MB


def train_student(sources: Sources, work: Path, seed: int) -> None:
    lessons = Lessons(sources, work)
    samples = list(lessons.taught.values())
    with np.load(work / "lexicon.npz") as lexicon:
        words, vectors = str(lexicon["words"]).split("\n"), lexicon["vectors"]
    network, vocabulary = new_student(samples, words, vectors)
    schedule = Schedule(
        epochs=5,
        rate=4e-4,
        layer_decay=1,
        piece_rate=1e-3,
        positions=1000,
        verifier_weight=3.0,
        hint_weight=1.0,
        lexicon_dropout=0.05,
        seed=seed,
    )
    fit(
        network,
        vocabulary,
        partial(lessons.epoch, share=0.55, written=0.6, swapped=0.45),
        schedule,
        work / "student.checkpoint",
    )
    _save(work / "student", network, vocabulary, lessons.brief_epoch(seed))


def train_large(sources: Sources, work: Path, seed: int) -> None:
    """The multilingual teacher, with a smaller piece table, learns what the English one knows."""
    lessons = Lessons(sources, work)
    network, vocabulary = load_teacher("multilingual", work / "multilingual-verifying.safetensors")
    uses: Counter[int] = Counter()
    for word, count in Counter(word for sample in lessons.taught.values() for word in sample.words).items():
        uses.update(dict.fromkeys(vocabulary.pieces(spoken_form(word).replace("#", "# ").strip()), count))
    tokenizer, old_ids = prune_tokenizer(vocabulary.tokenizer, uses, _ACCURATE_PIECES)
    # The table is rounded to four bits first, so that training makes up for the rounding.
    rows = unpack_four_bit(*pack_four_bit(network.pieces.weight[old_ids].numpy()))
    network, vocabulary = with_pieces(network, torch.from_numpy(rows)), PieceVocabulary(tokenizer)

    def samples(rng: random.Random) -> list[Sample]:
        mix = {name: count // (1 if name in ("tweebank", "wnut17", "films") else 3) for name, count in GOLD_MIX.items()}
        return lessons.epoch(rng, mix=mix, share=0.08, written=0.4, swapped=0.05)

    fit(network, vocabulary, samples, Schedule(rate=8e-5, frozen_layers=1, seed=seed), work / "large.checkpoint")
    _save(work / "large", network, vocabulary, lessons.brief_epoch(seed))


def _save(folder: Path, network: Network, vocabulary: PieceVocabulary, samples: list[Sample]) -> None:
    torch.save(network.state_dict(), folder.with_suffix(".float"))
    graph = quantize(network, vocabulary, samples, four_bit=not network.shape.lexicon_rows)
    save_model(folder, graph, network.shape, NeuralModel(graph, vocabulary, NAME_TYPES, Tuning()))
