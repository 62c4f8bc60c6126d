"""Fit the screen to the scores that the whole model gives the hits of public catalogs."""

import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import sqrt
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from namedrop.models.base import Query
from namedrop.models.decision.screen import Screen, candidate_features, is_doubtful, post_features
from namedrop.models.neural.model import NeuralModel
from recipe.corpora.splits import read_split
from recipe.mentions import Sources

_UNLABELLED_POSTS = 45_000
_WRITTEN_POSTS = 12_000
_BATCH_POSTS = 2000
_HELD_OUT_SHARE = 0.2
_KEPT_MENTIONS = 0.99
"""The cutoff lets through this share of the doubtful candidates that the model accepts in held-out posts."""

_LEAST_COUNT = 4
_LEAST_WEIGHT = 0.03
_EPOCHS = 4
_BATCH_ROWS = 256
_RATE = 0.12
_TEMPERATURE = 2.0
"""The model's logits are divided by this, so that its many rejections teach how near each was to a mention."""


class Row(NamedTuple):
    """A doubtful candidate."""

    query: Query
    position: int
    score: float
    logit: float
    """The network's own."""


def fit_screen(model: NeuralModel, sources: Sources) -> Screen:
    """Distil a model that has its decision stage."""
    rows = list(scored_rows(model, sources))
    cut = round(len(rows) * _HELD_OUT_SHARE)
    held_out, screen = rows[:cut], _fit(rows[cut:], sources.plan.seed)
    logits = np.array([screen.logits(row.query, [row.query.candidates[row.position]])[0] for row in held_out])
    is_mention = np.array([row.score >= model.find_threshold for row in held_out])
    cutoff = np.quantile(logits[is_mention], 1 - _KEPT_MENTIONS) if is_mention.any() else logits.min()
    print(f"The screen rejects {np.mean(logits < cutoff):.0%} of the doubtful candidates.", file=sys.stderr)
    return screen._replace(cutoff=round(float(cutoff), 2))


def scored_rows(model: NeuralModel, sources: Sources) -> Iterator[Row]:
    """Yield the doubtful candidates of ordinary posts and of posts about works, in a random order of posts."""
    rng, scaled = random.Random(sources.plan.seed), sources.plan.scaled
    written = [post.text for group in sources.groups for post in group.posts]
    about_works = [post.text for name in ("films", "music") for post in read_split(sources.data, name, "train")]
    texts = [
        *rng.sample(list(sources.real_posts.values()), scaled(_UNLABELLED_POSTS)),
        *rng.sample(written, min(scaled(_WRITTEN_POSTS), len(written))),
        *rng.sample(about_works, scaled(len(about_works))),
    ]
    rng.shuffle(texts)
    for start in range(0, len(texts), _BATCH_POSTS):
        found = sources.matcher.candidates(texts[start : start + _BATCH_POSTS])
        queries = [Query(tokens, candidates, None, sources.matcher) for tokens, candidates in found.values()]
        outputs = model.run(queries, tag=False)
        logits = iter(outputs.beliefs.logits.tolist())
        for query, prediction in zip(queries, model.interpret(queries, outputs, model.tuning), strict=True):
            for position, (score, logit) in enumerate(zip(prediction.scores, logits, strict=False)):
                if is_doubtful(query, query.candidates[position]):
                    yield Row(query, position, score, logit)


def _values(row: Row) -> dict[str, float]:
    words = post_features(row.query.tokens.words)
    own = candidate_features(row.query, row.query.candidates[row.position])
    return dict.fromkeys(sorted(words), 1 / sqrt(len(words))) | dict.fromkeys(own, 1.0)


def _fit(rows: Sequence[Row], seed: int) -> Screen:
    values = [*map(_values, rows)]
    counts = Counter(feature for own in values for feature in own)
    numbers = {name: number for number, name in enumerate(name for name in counts if counts[name] >= _LEAST_COUNT)}
    encoded = [[(numbers[name], value) for name, value in own.items() if name in numbers] for own in values]
    softened = torch.sigmoid(torch.tensor([row.logit for row in rows]) / _TEMPERATURE)
    targets = torch.maximum(softened, torch.tensor([row.score for row in rows]))
    table = nn.EmbeddingBag(len(numbers), 1, mode="sum", _weight=torch.zeros(len(numbers), 1))
    bias = nn.Parameter(torch.logit(targets.mean()))
    optimizer = torch.optim.Adagrad([table.weight, bias], _RATE, initial_accumulator_value=0.1)
    rng = random.Random(seed)
    for _ in range(_EPOCHS):
        order = rng.sample(range(len(rows)), len(rows))
        for start in range(0, len(order), _BATCH_ROWS):
            batch = order[start : start + _BATCH_ROWS]
            features = torch.tensor([feature for number in batch for feature, _ in encoded[number]], dtype=torch.long)
            amounts = torch.tensor([amount for number in batch for _, amount in encoded[number]])
            offsets = [*accumulate((len(encoded[number]) for number in batch[:-1]), initial=0)]
            logits = table(features, torch.tensor(offsets), amounts)[:, 0] + bias
            loss = functional.binary_cross_entropy_with_logits(logits, targets[batch], reduction="sum")
            loss.backward()  # type: ignore[no-untyped-call]
            optimizer.step()
            optimizer.zero_grad()
    weights = zip(numbers, table.weight[:, 0].tolist(), strict=True)
    kept = {name: round(100 * weight) for name, weight in sorted(weights) if abs(weight) >= _LEAST_WEIGHT}
    return Screen(kept, round(bias.item(), 2), 0.0)
