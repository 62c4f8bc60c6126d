"""Teach the student's verifier real lists on real posts, while its tagger keeps what it knew."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from namedrop.models.neural.model import NeuralModel, load_neural
from namedrop.text.tokens import Tokens
from namedrop.training.neural.export import quantize, save_model
from namedrop.training.neural.fit import Schedule, fit
from namedrop.training.neural.rehearsal import tag_probabilities
from namedrop.training.neural.restore import restore
from namedrop.training.neural.samples import Sample, Verdict
from namedrop.training.recipe.gold import with_noise
from namedrop.training.recipe.listed import Judged, judged_lists
from namedrop.training.recipe.mentions import Sources
from namedrop.training.recipe.verdicts import verdict

_CONTEXT = 22
"""Of a longer post, a sample keeps so many words on each side of a hit."""

_GREATEST_WEIGHT = 3
_SWAPPED_SHARE = 0.35
_EPOCHS = 5
# Labelled posts of every language and kind that it learned from, so that it forgets none.
_OLD_MIX = {
    "tweebank": 1600, "wnut17": 1600, "btc": 1000, "tweetner7": 1000, "twitter2015": 1000, "mitchell-es": 1500,
    "xlime-es": 400, "xlime-it": 500, "xlime-de": 500, "parstwiner": 700, "weibo": 400, "films": 2100, "music": 900,
}  # fmt: skip
_WRITTEN_SHARE = 0.3


def learn_lists(sources: Sources, work: Path, seed: int) -> None:
    """Go on from `work/student`, and write `work/lists`."""
    student = load_neural(work / "student")
    tags = 2 * len(student.types) + 1
    listed = list(_samples(judged_lists(sources.data, seed, held_out=False), student))

    def epoch(rng: random.Random) -> list[Sample]:
        groups = [group for group in sources.groups if rng.random() < _WRITTEN_SHARE]
        old = sources.corpus_samples(_OLD_MIX, rng) + sources.written_samples(groups, rng, swap=0.4)
        old = with_noise(old, rng)
        answers = tag_probabilities(student, [_as_tokens(sample.words) for sample in old], tags)
        for sample, soft in zip(old, answers, strict=True):
            sample.soft, sample.weight = soft, 0.3 * sample.weight
            sample.verdicts = [each._replace(weight=0.4 * each.weight) for each in sample.verdicts]
        return [*_with_names_swapped(listed, rng), *old]

    network, _ = restore(work / "student")
    schedule = Schedule(
        _EPOCHS, 4e-4, layer_decay=1, head_rate=5e-4, positions=1400, verifier_weight=6, lexicon_dropout=0.1, seed=seed
    )
    fit(network, student.vocabulary, epoch, schedule, work / "lists.checkpoint")
    graph = quantize(network, student.vocabulary, epoch(random.Random(seed)))
    save_model(
        work / "lists", graph, network.shape, NeuralModel(graph, student.vocabulary, student.types, student.tuning)
    )


def _with_names_swapped(samples: list[Sample], rng: random.Random) -> Iterator[Sample]:
    """Give some true hits the words of another of their kind, so that the context is learned and not the name."""

    def likeness(sample: Sample) -> tuple[object, ...] | None:
        own = sample.verdicts[0]
        words = sample.words[own.candidate.first : own.candidate.stop]
        is_plain = (
            all(each.surface == own.surface and each.target for each in sample.verdicts) and words[0][0] not in "#@"
        )
        return (own.candidate.kind, own.candidate.match, len(words)) if is_plain else None

    alike = defaultdict(list)
    for sample in samples:
        alike[likeness(sample)].append(sample)
    for key, group in alike.items():
        for sample in group:
            if key and rng.random() < _SWAPPED_SHARE:
                own, other = sample.verdicts[0].candidate, rng.choice(group)
                theirs = other.verdicts[0]
                name = other.words[theirs.candidate.first : theirs.candidate.stop]
                words = [*sample.words[: own.first], *name, *sample.words[own.stop :]]
                verdicts = [
                    each._replace(surface=theirs.surface)
                    for each in sample.verdicts
                    if each.candidate.first == own.first
                ]
                sample = replace(sample, words=words, soft=None, verdicts=verdicts)
            yield sample


def _as_tokens(words: list[str]) -> Tokens:
    tokens = Tokens("")
    tokens.words = words
    return tokens


def _samples(posts: Iterable[Judged], student: NeuralModel) -> Iterator[Sample]:
    """Yield the words around each hit, with its verdicts and the student's own tags."""
    by_text: dict[str, Tokens] = {}
    verdicts: dict[str, dict[tuple[int, int, str], Verdict]] = defaultdict(dict)
    for _, query, truths, weights in posts:
        tokens = by_text.setdefault(query.tokens.text, query.tokens)
        for candidate, is_true, weight in zip(query.candidates, truths, weights, strict=True):
            if is_true is not None:
                own = verdict(tokens, candidate, float(is_true), min(max(weight, 1), _GREATEST_WEIGHT))
                verdicts[tokens.text][candidate.start, candidate.end, candidate.kind] = own
    answers = tag_probabilities(student, list(by_text.values()), 2 * len(student.types) + 1)
    for tokens, soft in zip(by_text.values(), answers, strict=True):
        by_start: dict[int, list[Verdict]] = defaultdict(list)
        for own in verdicts[tokens.text].values():
            first = min(max(own.candidate.first - _CONTEXT, 0), max(len(tokens.words) - 2 * _CONTEXT, 0))
            moved = own.candidate._replace(first=own.candidate.first - first, stop=own.candidate.stop - first)
            if moved.stop <= 2 * _CONTEXT:
                by_start[first].append(own._replace(candidate=moved))
        for first, inside in by_start.items():
            part = slice(first, first + 2 * _CONTEXT)
            yield Sample(tokens.words[part], soft=soft[part], verdicts=inside)
