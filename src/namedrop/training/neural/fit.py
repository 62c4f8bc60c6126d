"""The training loop that the recipe and adapting share."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from namedrop.files import atomic_file
from namedrop.models.neural.vocabulary import PieceVocabulary
from namedrop.training.neural.batches import pack, plan_batches
from namedrop.training.neural.network import Network
from namedrop.training.neural.samples import Sample

_EARLY_WEIGHT = 0.4
_JITTER = 0.8
_CHECKPOINT_SECONDS = 240


@dataclass(frozen=True)
class Schedule:
    """The hyperparameters of one training run."""

    epochs: int = 1
    rate: float = 1e-4
    """The top layer's peak learning rate."""
    layer_decay: float = 0.9
    """Each layer learns at this fraction of the rate of the one above."""
    head_rate: float = 1e-3
    piece_rate: float = 0.0
    frozen_layers: int = 0
    positions: int = 800
    """The size of a batch."""
    verifier_weight: float = 2.0
    lexicon_dropout: float = 0.0
    seed: int = 0


class _Learner(nn.Module):
    """A network, with what only its loss needs."""

    def __init__(self, network: Network, vocabulary: PieceVocabulary, schedule: Schedule) -> None:
        super().__init__()
        self.network = network
        self.vocabulary = vocabulary
        self.schedule = schedule

    def loss(self, samples: Sequence[Sample]) -> Tensor:
        """Sum the loss over words and candidates, so that each counts the same in any batch."""
        device = self.network.positions.device
        batch = pack(samples, self.vocabulary, device)
        if self.schedule.lexicon_dropout:
            batch.ids[..., -1] *= torch.rand(batch.ids.shape[:2], device=device) >= self.schedule.lexicon_dropout
        states, tags, is_deep, early_tags = self.network.encode(batch.ids, batch.lengths, _JITTER)
        log_tags = torch.stack([tags, early_tags]).float().log_softmax(-1)
        # The early tagger has the last word on the others, and must also learn which words to send on.
        shares = torch.stack([torch.ones_like(is_deep), _EARLY_WEIGHT * is_deep])

        def targets(name: str) -> tuple[Tensor, Tensor, list[Sample]] | None:
            chosen = [index for index, sample in enumerate(samples) if getattr(sample, name) is not None]
            if not chosen:
                return None
            values = torch.from_numpy(np.concatenate([getattr(samples[index], name) for index in chosen]))
            return torch.cat([batch.heads[index] for index in chosen]), values.to(device), [samples[i] for i in chosen]

        def per_word(chosen: list[Sample], name: str) -> Tensor:
            values = np.repeat([getattr(sample, name) for sample in chosen], [len(sample.words) for sample in chosen])
            return torch.from_numpy(values).to(device)

        total: Tensor = log_tags.sum() * 0
        if found := targets("allowed"):
            heads, allowed, chosen = found
            agreeing = log_tags[:, heads].masked_fill(~allowed, -1e4).logsumexp(-1)
            total = total - (agreeing * shares[:, heads] * per_word(chosen, "weight").float()).sum()
        if found := targets("soft"):
            heads, soft, _ = found
            total = total - ((log_tags[:, heads] * soft).sum(-1) * shares[:, heads]).sum()
        if len(batch.facts):
            verdicts = torch.tensor(
                [(each.target, each.weight) for sample in samples for each in sample.verdicts], device=device
            )
            truths, weights = verdicts.float().T
            logits = self.network.verify(states, batch.anchors, batch.facts)
            total = total + self.schedule.verifier_weight * functional.binary_cross_entropy_with_logits(
                logits, truths, weights, reduction="sum"
            )
        return total / self.schedule.positions

    def optimizers(self) -> list[torch.optim.Optimizer]:
        network, schedule = self.network, self.schedule
        depth = network.config.layers
        groups = []
        for name, parameter in self.named_parameters():
            path = name.removeprefix("network.").split(".")
            if path[0] in ("pieces", "lexicon"):
                continue
            level = int(path[1]) if path[0] == "layers" else 0 if path[0] in ("positions", "input_norm") else None
            if path[0] == "lexicon_widen":
                level = 0
            parameter.requires_grad_(level is None or level >= schedule.frozen_layers)
            if parameter.requires_grad:
                rate = (
                    schedule.head_rate if level is None else schedule.rate * schedule.layer_decay ** (depth - 1 - level)
                )
                groups.append({"params": [parameter], "lr": rate, "weight_decay": 0.01 * (parameter.ndim > 1)})
        optimizers: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)]
        network.pieces.weight.requires_grad_(schedule.piece_rate > 0)
        if schedule.piece_rate:
            optimizers.append(torch.optim.SparseAdam([network.pieces.weight], lr=schedule.piece_rate, eps=1e-6))
        return optimizers


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu._is_avx512_bf16_supported())


def fit(
    network: Network,
    vocabulary: PieceVocabulary,
    epoch_samples: Callable[[random.Random], Sequence[Sample]],
    schedule: Schedule,
    checkpoint: Path | None = None,
) -> None:
    """Train in place. With a checkpoint file, a run that was stopped goes on where it was."""
    torch.manual_seed(schedule.seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    learner = _Learner(network, vocabulary, schedule).to(device)
    optimizers = learner.optimizers()
    peaks = [(group, group["lr"]) for optimizer in optimizers for group in optimizer.param_groups]
    dense = [parameter for group in optimizers[0].param_groups for parameter in group["params"]]
    done = (0, 0)
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        learner.load_state_dict(saved["weights"], strict=False)
        for optimizer, state in zip(optimizers, saved["optimizers"], strict=True):
            optimizer.load_state_dict(state)
        groups = [group for optimizer in optimizers for group in optimizer.param_groups]
        peaks = [(group, peak) for group, (_, peak) in zip(groups, peaks, strict=True)]
        done = saved["done"]
    saved_at = time.monotonic()
    for epoch in range(done[0], schedule.epochs):
        rng = random.Random(f"{schedule.seed}/{epoch}")
        batches = plan_batches(epoch_samples(rng), vocabulary, schedule.positions, rng)
        first = done[1] if epoch == done[0] else 0
        steps = tqdm(range(first, len(batches)), f"epoch {epoch + 1}/{schedule.epochs}", unit="batch", mininterval=2)
        average = 0.0
        for step in steps:
            progress = (epoch + (step + 0.5) / len(batches)) / schedule.epochs
            for group, peak in peaks:
                group["lr"] = peak * min(progress / 0.05, (1 - progress) / 0.95)
            torch.manual_seed(hash((schedule.seed, epoch, step)))
            with torch.autocast(device.type, torch.bfloat16, enabled=_has_fast_bfloat16(device)):
                loss = learner.loss(batches[step])
            loss.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(dense, 1.0, foreach=True)
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
            average += (loss.item() - average) / min(step - first + 1, 100)
            steps.set_postfix_str(f"loss {average:.3f}", refresh=False)
            if checkpoint and time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                _save(checkpoint, learner, optimizers, (epoch, step + 1))
                saved_at = time.monotonic()
    network.cpu()


def _save(path: Path, learner: _Learner, optimizers: list[torch.optim.Optimizer], done: tuple[int, int]) -> None:
    state: dict[str, Any] = {
        "weights": {name: value.detach() for name, value in learner.named_parameters() if value.requires_grad},
        "optimizers": [optimizer.state_dict() for optimizer in optimizers],
        "done": done,
    }
    with atomic_file(path) as partial:
        torch.save(state, partial)
