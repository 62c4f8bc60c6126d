"""Posts labelled with a model's own answers, so that training on other posts does not erase what it knew."""

import random
from collections.abc import Sequence

import numpy as np

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry
from namedrop.models.base import Query
from namedrop.models.neural.decode import logistic
from namedrop.models.neural.model import NeuralModel
from namedrop.text.tokens import Tokens
from namedrop.training.neural.samples import Floats, Sample, Verdict
from namedrop.training.written import read_written

_CANDIDATES_PER_POST = 4


def tag_probabilities(model: NeuralModel, posts: Sequence[Tokens], tags: int) -> list[Floats]:
    """Return each post's tag probabilities, with zeros for the tags that the model does not have yet."""
    probabilities = model.run([Query(tokens) for tokens in posts]).probabilities
    padded = np.pad(probabilities, ((0, 0), (0, tags - probabilities.shape[1])))
    return np.split(padded, np.cumsum([len(tokens.words) for tokens in posts])[:-1]) if posts else []


def rehearsal_samples(model: NeuralModel, count: int, tags: int | None, rng: random.Random) -> list[Sample]:
    """Label the package's model-written posts with a model's answers. With no `tags`, only the verifier's."""
    groups = read_written("train")
    groups = rng.sample(groups, min(len(groups), count // 6 + 1))
    texts = [post.text for group in groups for post in group.posts]
    found = Catalog([Entry(group.name, type=group.kind) for group in groups]).matcher().candidates(texts)
    queries = [Query(tokens, rng.sample(each, min(len(each), _CANDIDATES_PER_POST))) for tokens, each in found.values()]
    targets = iter(logistic(model.run(queries, tag=False).beliefs.logits).tolist())
    samples = [
        Sample(
            tokens.words,
            verdicts=[Verdict(each, tokens.text[each.start : each.end], next(targets)) for each in candidates],
        )
        for tokens, candidates, *_ in queries
    ]
    if tags:
        for sample, soft in zip(
            samples, tag_probabilities(model, [query.tokens for query in queries], tags), strict=True
        ):
            sample.soft = soft
    return samples
