"""Train a model on gold labels and on what the teachers said of all other posts."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from namedrop.catalog.kinds import ANY_NAME
from namedrop.training.neural.samples import Sample
from namedrop.training.written import Group
from recipe.corpora.labelled import CORPORA
from recipe.corpora.unlabelled import read_unlabelled
from recipe.gold import training_examples, with_noise
from recipe.implied import with_implied_verdicts
from recipe.labelling import read_labelled
from recipe.mentions import Sources, is_film_dev
from recipe.teachers import TEACHERS

GOLD_MIX = {
    "tweebank": 3200, "wnut17": 3200, "btc": 7000, "tweetner7": 6000, "twitter2015": 3900, "mitchell-en": 1600,
    "mitchell-es": 3500, "xlime-es": 2400, "xlime-it": 1500, "xlime-de": 1200, "parstwiner": 2000, "weibo": 1100,
    "films": 2100, "music": 1800, "snips": 1000, "mit-movie": 500, "multiconer2-en": 3000, "multiconer1-es": 1500,
}  # fmt: skip

# Of the unlabelled Spanish posts, the news is rich in names and the rest is not.
_SHARES = {"raw-es-sadit/emo": 0.15, "raw-es-emoji": 0.6}
_NOT_POSTS = ("snips", "mit-movie", "multiconer2-en", "multiconer1-es")


def posts_to_label(sources: Sources, teacher: str) -> list[str]:
    rng = random.Random(0)

    def is_own(language: str) -> bool:
        return (language == "en") == (teacher == "english")

    texts = [
        post.text
        for post in read_unlabelled(sources.data)
        if is_own(post.language)
        and rng.random() < next((share for name, share in _SHARES.items() if post.reference.startswith(name)), 1)
    ]
    for name in GOLD_MIX:
        if is_own(CORPORA[name].language) and name not in _NOT_POSTS:
            examples = training_examples(sources.data, name)
            texts += [example.text for example in examples if not (name == "films" and is_film_dev(example))]
    texts += [post.text for group in sources.groups if is_own(group.language) for post in group.posts]
    texts = list(dict.fromkeys(texts))
    rng.shuffle(texts)
    return texts


class Lessons:
    """Draws each epoch's samples."""

    def __init__(self, sources: Sources, work: Path) -> None:
        self.sources = sources
        self.taught = {
            " ".join(sample.words): sample
            for number, teacher in enumerate(TEACHERS)
            for _, sample in read_labelled(work / f"{teacher}-labels", number)
        }

    def epoch(
        self,
        rng: random.Random,
        *,
        mix: Mapping[str, int] = GOLD_MIX,
        written: float = 1.0,
        swapped: float = 0.7,
        share: float = 1.0,
        judged: bool = True,
    ) -> list[Sample]:
        """Gold posts, shares of the written ones as they are and with other names, and a `share` of the rest.

        Of the unlabelled posts that hold nothing, a third as many are taken.
        """
        sources = self.sources

        def written_samples(part: float, swap: float) -> list[Sample]:
            groups = [group for group in sources.groups for _ in range(_readings(group))]
            return sources.written_samples([group for group in groups if rng.random() < part], rng, swap)

        gold = sources.corpus_samples(mix, rng) + written_samples(written, 0)
        gold += sources.judged_samples() if judged else []
        keys = {" ".join(sample.words) for sample in gold}
        gold = [self._with_teacher(sample) for sample in gold] + written_samples(swapped, 1)
        others = [
            with_implied_verdicts(sample, rng)
            for key, sample in self.taught.items()
            if key not in keys and rng.random() < share * (1 if _holds_name(sample) else 1 / 3)
        ]
        return with_noise(gold + others, rng)

    def brief_epoch(self, seed: int) -> list[Sample]:
        """A little of everything, to measure activations on."""
        return self.epoch(
            random.Random(seed), mix=dict.fromkeys(GOLD_MIX, 50), written=0.02, swapped=0, share=0.01, judged=False
        )

    def _with_teacher(self, sample: Sample) -> Sample:
        """Gold and teacher count half each: the teacher evens out the corpora's noise and fills their gaps."""
        taught = self.taught.get(" ".join(sample.words))
        if taught is None or taught.soft is None:
            return sample
        return replace(
            sample, soft=taught.soft * 0.6, hints=taught.hints, teacher=taught.teacher, weight=0.6 * sample.weight
        )


def _readings(group: Group) -> int:
    """Most languages have few written posts, and groups of no kind have other names in every post."""
    return 1 if group.language in ("en", "es") and group.kind != ANY_NAME else 2


def _holds_name(sample: Sample) -> bool:
    verdicts: Sequence[float] = [verdict.target for verdict in sample.verdicts]
    return (
        sample.soft is not None
        and len(sample.soft) > 0
        and (sample.soft[:, 0].min() < 0.7 or max(verdicts, default=0) > 0.2)
    )
