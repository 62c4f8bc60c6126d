"""From a trained network to a model that runs, and to its folder."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from namedrop.models.decision.screen import SCREEN_FILE
from namedrop.models.decision.stage import DECISION_FILE
from namedrop.models.folder import writing_model
from namedrop.models.neural.model import GRAPH_FILE, LEXICON_FILE, TOKENIZER_FILE, NeuralModel
from namedrop.models.neural.particles import PARTICLES_FILE
from namedrop.models.neural.vocabulary import PieceVocabulary, WordVocabulary
from namedrop.training.neural.batches import pack, plan_batches
from namedrop.training.neural.graph import write_graph
from namedrop.training.neural.network import Network, NetworkConfig
from namedrop.training.neural.rounding import Channels, Floats
from namedrop.training.neural.samples import Sample

_CALIBRATION_POSTS = 400


def quantize(
    network: Network,
    vocabulary: PieceVocabulary,
    samples: Sequence[Sample],
    *,
    four_bit: bool = False,
    dampings: Mapping[str, Floats] | None = None,
) -> bytes:
    """Return the ONNX graph, with activation ranges measured on some of the samples."""
    rng = random.Random(0)
    chosen = rng.sample(samples, min(len(samples), _CALIBRATION_POSTS))
    seen = _measure_inputs(network, vocabulary, plan_batches(chosen, vocabulary, 400, rng))
    return write_graph(network, seen, four_bit=four_bit, dampings=dampings or {})


@torch.no_grad()
def _measure_inputs(network: Network, vocabulary: PieceVocabulary, batches: list[list[Sample]]) -> dict[str, Channels]:
    figures: dict[str, list[Tensor]] = {}

    def watch(name: str, module: nn.Module) -> Any:
        def record(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            if len(rows := inputs[0].flatten(0, -2)):
                moments = [*rows.aminmax(dim=0), rows.mean(0), rows.square().mean(0)]
                figures.setdefault(name, []).append(torch.stack(moments))

        return module.register_forward_pre_hook(record)

    hooks = [watch(name, module) for name, module in network.named_modules() if isinstance(module, nn.Linear)]
    for samples in batches:
        batch = pack(samples, vocabulary, torch.device("cpu"))
        states = network.encode(batch.ids, batch.lengths).states
        # Every word stands in as a candidate too, as the samples may have few or none.
        words = torch.cat(batch.heads)[:, None]
        anchors = torch.cat([batch.anchors, torch.cat([words - 1, words, words, words.roll(-1)], 1)])
        network.verify(
            states, anchors, torch.cat([batch.facts, batch.facts.new_zeros(len(words), batch.facts.shape[1])])
        )
    for hook in hooks:
        hook.remove()
    return {name: _channels(torch.stack(batches)) for name, batches in figures.items()}


def _channels(batches: Tensor) -> Channels:
    lows, highs, means, squares = batches.numpy().transpose(1, 0, 2)
    return Channels(lows.min(0), highs.max(0), means.mean(0), squares.mean(0) - means.mean(0) ** 2)


def save_model(folder: Path, graph: bytes, config: NetworkConfig, model: NeuralModel, **record: Any) -> None:
    """Write a model whose graph and sizes are given, with a `record` of more settings.

    A large network `follows` the default one of that checksum.
    """
    settings = {"types": list(model.types), "shape": asdict(config), "tuning": asdict(model.tuning)}
    with writing_model(folder, "cascade" if "follows" in record else "neural", settings | record) as partial:
        (partial / GRAPH_FILE).write_bytes(graph)
        model.decision.save(partial / DECISION_FILE)
        if model.particles:
            model.particles.save(partial / PARTICLES_FILE)
        if model.screen:
            model.screen.save(partial / SCREEN_FILE)
        save_vocabulary(partial, model.vocabulary)


def save_vocabulary(folder: Path, vocabulary: PieceVocabulary) -> None:
    """Write the tokenizer and, if there is one, the lexicon."""
    vocabulary.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    if isinstance(vocabulary, WordVocabulary):
        (folder / LEXICON_FILE).write_bytes("\n".join(vocabulary.lexicon).encode())
