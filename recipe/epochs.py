"""Draw what a network reads in an epoch: labelled posts, hashtags, and hits of lists."""

import random
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from namedrop.models.neural.model import NeuralModel, Tuning, load_neural
from namedrop.text.span import NAME_TYPES
from namedrop.text.tokens import Tokens
from namedrop.training.neural.export import quantize
from namedrop.training.neural.rehearsal import tag_probabilities
from namedrop.training.neural.samples import Floats, Sample, in_windows
from recipe.checkpoints import load_network
from recipe.corpora.splits import language_of, read_split
from recipe.corpora.tagged import TAGGED
from recipe.corpora.unlabelled import read_unlabelled
from recipe.gold import with_noise
from recipe.hashtags import hashtag_samples
from recipe.list_samples import hit_samples, with_hits_swapped
from recipe.listed import judged_lists
from recipe.mentions import Sources
from recipe.mixes import Mix
from recipe.parts import parts_of_names
from recipe.verdicts import verdict

# These are drawn in step with the training lists' hits.
_NAMED_POSTS = {"twitter2015": 2000, "tweetner7": 2000, "btc": 1400, "mitchell-es": 800}
_JUDGED_POSTS = 5000
_UNLABELLED_POSTS = 11_000
_SURELY_PLAIN = 0.97

_REHEARSED_STREAMS = ("raw-tweeteval-en", "raw-es-emoji", "raw-reddit", "raw-gaming", "raw-hn-titles")
_SHORT_POST = 200
_MEASURED_POSTS = 1000


class Epochs:
    """Draws each epoch's samples."""

    def __init__(self, mix: Mix, sources: Sources, work: Path) -> None:
        self.mix, self.sources, self.work = mix, sources, work
        self.first = load_neural(work / "small")

    def draw(self, rng: random.Random) -> list[Sample]:
        """Return one epoch's samples."""
        tagged = with_noise([*self._labelled(rng), *self._unlabelled(rng)], rng)
        return [*tagged, *self._hashtags(rng), *self._hits(rng), *self._plain_words(rng)]

    def _labelled(self, rng: random.Random) -> list[Sample]:
        mix, sources = self.mix, self.sources
        english = {name: count for name, count in mix.corpora.items() if language_of(name) == "en"}
        rehearsed = sources.corpus_samples(english, rng)
        for sample, soft in zip(rehearsed, self._first_answers([each.words for each in rehearsed]), strict=True):
            sample.soft, sample.weight = mix.rehearsed * soft, (1 - mix.rehearsed) * sample.weight
        others = {name: count for name, count in mix.corpora.items() if name not in english}
        groups = [group for group in sources.groups if rng.random() < mix.written * sources.plan.scale]
        return [
            *rehearsed,
            *sources.corpus_samples(others | self._tagged_counts, rng),
            *sources.written_samples(groups, rng, swap=0.3),
            *rng.sample(sources.judged_samples(), self._with_hits(_JUDGED_POSTS)),
        ]

    def _unlabelled(self, rng: random.Random) -> list[Sample]:
        if not self.mix.unlabelled:
            return []
        plan, posts = self.sources.plan, read_unlabelled(self.sources.data, streams=_REHEARSED_STREAMS)
        texts = [post.text for post in posts if len(post.text) <= _SHORT_POST and post.language not in plan.without]
        drawn = [tokens for tokens in map(Tokens, rng.sample(texts, plan.scaled(self.mix.unlabelled))) if tokens.words]
        network, vocabulary = load_network(self.work / "average")
        measured = [window for tokens in drawn[:_MEASURED_POSTS] for window in in_windows(Sample(tokens.words))]
        teacher = NeuralModel(quantize(network, vocabulary, measured), vocabulary, NAME_TYPES, Tuning())
        answers = tag_probabilities(teacher, drawn, network.config.tags)
        return [Sample(tokens.words, soft=soft) for tokens, soft in zip(drawn, answers, strict=True)]

    @cached_property
    def _tagged_counts(self) -> dict[str, int]:
        sizes = {name: len(read_split(self.sources.data, name, "train")) for name in TAGGED if self.mix.tagged}
        return {name: self.mix.tagged * size // sum(sizes.values()) for name, size in sizes.items()}

    def _with_hits(self, count: int) -> int:
        return self.sources.plan.scaled(int(self.mix.hits * count))

    def _hashtags(self, rng: random.Random) -> Iterator[Sample]:
        return hashtag_samples(example for _, example in self.sources.draw_examples(self._tagged_counts, rng))

    @cached_property
    def _listed(self) -> list[Sample]:
        return list(hit_samples(judged_lists(self.sources, held_out=False)))

    def _hits(self, rng: random.Random) -> Iterator[Sample]:
        yield from with_hits_swapped([sample for sample in self._listed if rng.random() < self.mix.hits], rng)
        counts = {name: int(self.mix.hits * count) for name, count in _NAMED_POSTS.items()}
        named = (example for _, example in self.sources.draw_examples(counts, rng))
        yield from hit_samples(parts_of_names(named, rng))

    def _plain_words(self, rng: random.Random) -> Iterator[Sample]:
        """Yield unlabelled posts, where a catalog hit in lower case that the tagger leaves out is false."""
        texts = rng.sample(list(self.sources.real_posts.values()), self._with_hits(_UNLABELLED_POSTS))
        posts = [*map(Tokens, texts)]
        answers = self._first_answers([tokens.words for tokens in posts])
        for tokens, soft, hits in zip(posts, answers, self.sources.hits(texts, rng, 8), strict=True):
            verdicts = [
                verdict(tokens, hit, 0, 0.3)
                for hit in hits
                if tokens.text[hit.start : hit.end].islower() and soft[hit.first : hit.stop, 0].min() > _SURELY_PLAIN
            ]
            if verdicts:
                yield from in_windows(Sample(tokens.words, verdicts=verdicts))

    def _first_answers(self, posts: list[list[str]]) -> list[Floats]:
        return tag_probabilities(self.first, [*map(Tokens.from_words, posts)], 2 * len(self.first.types) + 1)
