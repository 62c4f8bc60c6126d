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
from namedrop.training.neural.network import Network
from namedrop.training.neural.rehearsal import tag_probabilities
from namedrop.training.neural.restore import restore
from namedrop.training.neural.samples import Sample, Verdict, in_windows
from recipe.corpora.field import read_lists
from recipe.gold import draw_examples, with_noise
from recipe.listed import Judged, judged_lists
from recipe.mentions import Sources
from recipe.parts import parts_of_names
from recipe.verdicts import verdict

_CONTEXT = 22
"""Of a longer post, a sample keeps so many words on each side of a hit."""

_GREATEST_WEIGHT = 3
_SWAPPED_SHARE = 0.25
_LEARNED_SHARE = 0.6
_EPOCHS = 4
# Labelled posts of every language and kind that it learned from, so that it forgets none.
_OLD_MIX = {
    "tweebank": 1600, "wnut17": 1600, "btc": 1000, "tweetner7": 1000, "twitter2015": 1000, "mitchell-es": 1500,
    "xlime-es": 400, "xlime-it": 500, "xlime-de": 500, "parstwiner": 700, "weibo": 400, "films": 2100, "music": 900,
}  # fmt: skip
_NAMED_MIX = {"twitter2015": 1500, "tweetner7": 1500, "btc": 1000, "mitchell-es": 600}
_WRITTEN_SHARE = 0.4
_JUDGED_POSTS = 4000
_UNLABELLED_POSTS = 14_000
_SURELY_PLAIN = 0.97


def learn_lists(sources: Sources, work: Path, seed: int) -> None:
    """Go on from `work/student`, and write `work/lists`."""
    student = load_neural(work / "student")
    tags = 2 * len(student.types) + 1
    listed = list(_samples(judged_lists(sources.data, seed, held_out=False), student))
    tested = {post.reference for test in read_lists("dev", "blind") for post in test.labelled_posts(defaultdict(str))}
    unlabelled = [text for reference, text in sources.real_posts.items() if reference not in tested]

    def epoch(rng: random.Random) -> list[Sample]:
        groups = [group for group in sources.groups if rng.random() < _WRITTEN_SHARE]
        old = sources.corpus_samples(_OLD_MIX, rng) + sources.written_samples(groups, rng, swap=0.3)
        old = with_noise(old + rng.sample(sources.judged_samples(), _JUDGED_POSTS), rng)
        answers = tag_probabilities(student, [_as_tokens(sample.words) for sample in old], tags)
        for sample, soft in zip(old, answers, strict=True):
            sample.soft, sample.weight = soft, 0.5 * sample.weight
            sample.verdicts = [each._replace(weight=0.6 * each.weight) for each in sample.verdicts]
        parts = parts_of_names((example for _, example in draw_examples(sources.data, _NAMED_MIX, rng)), rng)
        plain = _plain_words(rng.sample(unlabelled, _UNLABELLED_POSTS), sources, student, rng)
        return [*_with_names_swapped(listed, rng), *old, *_samples(parts, student), *plain]

    network, _ = restore(work / "student")
    schedule = Schedule(
        _EPOCHS, 3e-4, layer_decay=1, head_rate=5e-4, positions=1400, verifier_weight=4, lexicon_dropout=0.1, seed=seed
    )
    fit(network, student.vocabulary, epoch, schedule, work / "lists.checkpoint")
    _save(work / "lists", network, student, listed[::40], sources, seed)


def blend(sources: Sources, work: Path, seed: int) -> None:
    """Write `work/blend`, whose weights lie between the student's and those that learned the lists.

    It keeps the gain on lists, and loses less of what the student knew.
    """
    (network, _), (learned, _) = restore(work / "student"), restore(work / "lists")
    new = learned.state_dict()
    network.load_state_dict({key: old.lerp(new[key], _LEARNED_SHARE) for key, old in network.state_dict().items()})
    groups = random.Random(seed).sample(sources.groups, 100)
    written = sources.written_samples(groups, random.Random(seed), swap=0)
    _save(work / "blend", network, load_neural(work / "student"), written, sources, seed)


def _save(folder: Path, network: Network, student: NeuralModel, own: list[Sample], sources: Sources, seed: int) -> None:
    rng = random.Random(seed)
    examples = with_noise(sources.corpus_samples(dict.fromkeys(_OLD_MIX, 100), rng), rng)
    graph = quantize(network, student.vocabulary, [*(window for each in own for window in in_windows(each)), *examples])
    save_model(folder, graph, network.shape, NeuralModel(graph, student.vocabulary, student.types, student.tuning))


def _plain_words(texts: list[str], sources: Sources, student: NeuralModel, rng: random.Random) -> Iterator[Sample]:
    """Yield posts with the student's own tags, where a catalog hit in lower case that it leaves untagged is false."""
    posts = [*map(Tokens, texts)]
    answers = tag_probabilities(student, posts, 2 * len(student.types) + 1)
    for tokens, soft, hits in zip(posts, answers, sources.hits(texts, rng, 8), strict=True):
        verdicts = [
            verdict(tokens, hit, 0, 0.3)
            for hit in hits
            if tokens.text[hit.start : hit.end].islower() and soft[hit.first : hit.stop, 0].min() > _SURELY_PLAIN
        ]
        yield from in_windows(Sample(tokens.words, soft=soft, verdicts=verdicts))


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
