"""Pack samples of like length into tensors."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from namedrop.models.neural.facts import FACTS, anchor_positions, candidate_facts
from namedrop.models.neural.vocabulary import PieceVocabulary
from namedrop.training.neural.samples import Sample


class Batch(NamedTuple):
    """Samples as padded tensors, with the anchors and facts of their candidates."""

    ids: Tensor
    lengths: Tensor
    heads: list[Tensor]
    """For each sample, its words' positions, counted through the whole batch."""
    anchors: Tensor
    facts: Tensor


def plan_batches(
    samples: Sequence[Sample], vocabulary: PieceVocabulary, positions: int, rng: random.Random
) -> list[list[Sample]]:
    """Return shuffled batches of about `positions` positions each, with little padding."""
    size = 4 * vocabulary.slots
    sized = [(len(vocabulary.encode(sample.words)) // size, sample) for sample in samples]
    # The jitter mixes corpora whose posts have different typical lengths.
    sized.sort(key=lambda pair: pair[0] * rng.uniform(0.94, 1.06))
    batches: list[list[Sample]] = [[]]
    for length, sample in sized:
        if batches[-1] and (len(batches[-1]) + 1) * length > positions:
            batches.append([])
        batches[-1].append(sample)
    rng.shuffle(batches)
    return batches


def pack(samples: Sequence[Sample], vocabulary: PieceVocabulary, device: torch.device) -> Batch:
    """Turn samples into one batch."""
    rows = [
        np.frombuffer(vocabulary.encode(sample.words), np.int32).reshape(-1, vocabulary.slots) for sample in samples
    ]
    longest = max(map(len, rows))
    ids = np.zeros((len(rows), longest, vocabulary.slots), np.int64)
    heads, anchors, facts = [], [], []
    for index, (sample, row) in enumerate(zip(samples, rows, strict=True)):
        ids[index, : len(row)] = row
        own = vocabulary.heads(sample.words)
        heads.append(torch.tensor(own, device=device) + index * longest)
        for candidate, surface, _, _ in sample.verdicts:
            anchors.append([index * longest + at for at in anchor_positions(candidate.first, candidate.stop, own)])
            facts.append(candidate_facts(candidate, surface, sample.words))
    return Batch(
        torch.from_numpy(ids).to(device),
        torch.tensor([len(row) for row in rows], device=device),
        heads,
        torch.tensor(anchors, dtype=torch.long, device=device).reshape(-1, 4),
        torch.tensor(facts, dtype=torch.long, device=device).reshape(-1, FACTS),
    )
