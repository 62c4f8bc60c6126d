"""Have a teacher label posts for the student: tag probabilities, states, and verdicts on candidates."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from namedrop.catalog.candidate import MATCHES, Candidate
from namedrop.catalog.kinds import KINDS, WORK_KINDS
from namedrop.files import atomic_file
from namedrop.models.base import Query
from namedrop.models.neural.decode import logistic
from namedrop.models.neural.model import NeuralModel
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens, is_handle, is_link
from namedrop.training.neural.fit import HINT_WIDTH
from namedrop.training.neural.samples import Floats, Sample, Verdict
from recipe.corpora.judged import read_judged
from recipe.mentions import Sources
from recipe.verdicts import invented_candidates

SHARD = 4000
SHIFTS_FILE = "shifts.npy"


class Compressor:
    """The main directions of a teacher's states, scaled to about one."""

    def __init__(self, states: Floats, width: int) -> None:
        self.mean = states.mean(0)
        variances, directions = np.linalg.eigh(np.cov(states - self.mean, rowvar=False))
        deviations = np.sqrt(variances[::-1][:width])
        # Halfway to whitening: the leading directions still count for more.
        weights = 1 / np.sqrt(deviations * deviations.mean())
        self.projection = (directions[:, ::-1][:, :width] * weights).astype(np.float32)

    def __call__(self, states: Floats) -> Floats:
        compressed: Floats = (states - self.mean) @ self.projection
        return compressed


def label_posts(model: NeuralModel, texts: Sequence[str], sources: Sources, folder: Path) -> None:
    """Write shards into the folder. Those that are there already are kept."""
    folder.mkdir(exist_ok=True)
    states = model.run([Query(Tokens(text)) for text in texts[:600]], states=True).states
    assert states is not None
    compress = Compressor(states, HINT_WIDTH)
    for start in tqdm(range(0, len(texts), SHARD), f"labelling {folder.name}", unit="shard"):
        if (path := folder / f"{start // SHARD:03}.npz").exists():
            continue
        shard, rng = texts[start : start + SHARD], random.Random(start)
        queries = [
            Query(tokens, hits + invented_candidates(tokens, _capitalized_runs(tokens, rng), rng))
            for tokens, hits in zip(map(Tokens, shard), sources.hits(shard, rng, 3), strict=True)
        ]
        probabilities, beliefs, states = model.run(queries, states=True)
        assert states is not None
        rows = [
            (post, *candidate[:4], MATCHES.index(candidate.match), KINDS.index(candidate.kind))
            for post, query in enumerate(queries)
            for candidate in query.candidates
        ]
        with atomic_file(path) as partial, partial.open("wb") as file:
            np.savez(
                file,
                texts=np.frombuffer(json.dumps(shard).encode(), np.uint8),
                probabilities=probabilities.astype(np.float16),
                hints=compress(states).astype(np.float16),
                candidates=np.array(rows, np.int32),
                logits=beliefs.logits,
            )
    with atomic_file(folder / SHIFTS_FILE) as partial, partial.open("wb") as file:
        np.save(file, _real_stream_shifts(model, sources))


def _real_stream_shifts(model: NeuralModel, sources: Sources) -> Floats:
    """By kind, what to add to the logits so that they expect as many true hits as were judged true.

    A teacher learns from posts that are half true mentions, and real streams hold far fewer.
    """
    judged = read_judged(sources.real_posts, "dev").values()
    logits = model.run([Query(tokens, [hit for hit, _ in hits]) for tokens, hits in judged], tag=False).beliefs.logits
    is_work, is_true = np.array([(hit.kind in WORK_KINDS, true) for _, hits in judged for hit, true in hits]).T
    steps = np.arange(-4, 2, 0.1, dtype=np.float32)
    work, other = (
        steps[np.abs(logistic(logits[group] + steps[:, None]).mean(1) - is_true[group].mean()).argmin()]
        for group in (is_work, ~is_work)
    )
    return np.array([work if kind in WORK_KINDS else other for kind in KINDS])


def _capitalized_runs(tokens: Tokens, rng: random.Random) -> list[Span]:
    """Up to two stretches that look like names, each under a random kind."""
    runs: list[list[int]] = []
    for index, word in enumerate(tokens.words):
        if word.lstrip("#")[:1].isupper() and len(word) > 1 and not is_handle(word) and not is_link(word):
            if runs and runs[-1][1] == index and "#" not in word + tokens.words[index - 1]:
                runs[-1][1] += 1
            else:
                runs.append([index, index + 1])
    runs = [run for run in runs if run != [0, 1] or rng.random() < 0.3]
    return [Span(*tokens.span(*run), rng.choice(KINDS)) for run in rng.sample(runs, min(len(runs), 2))]


def read_labelled(folder: Path, teacher: int) -> Iterator[tuple[str, Sample]]:
    shifts = np.load(folder / SHIFTS_FILE)
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as shard:
            texts = json.loads(shard["texts"].tobytes())
            probabilities, hints = shard["probabilities"], shard["hints"]
            rows, logits = shard["candidates"], shard["logits"]
        targets = logistic(logits + shifts[rows[:, -1]]).tolist()
        samples, read = [], 0
        for text in texts:
            words = Tokens(text).words
            part = slice(read, read := read + len(words))
            samples.append(Sample(words, soft=probabilities[part], hints=hints[part], teacher=teacher))
        for (post, start, end, first, stop, match, kind), target in zip(rows.tolist(), targets, strict=True):
            candidate = Candidate(start, end, first, stop, MATCHES[match], KINDS[kind])
            samples[post].verdicts.append(Verdict(candidate, texts[post][start:end], target, 0.5))
        yield from zip(texts, samples, strict=True)
