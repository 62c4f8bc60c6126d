"""The labelled corpora as tagger samples."""

import random
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from namedrop.labels.example import Example
from namedrop.text.span import NAME_TYPES, PATTERN_TYPES
from namedrop.text.tokens import Tokens
from namedrop.training.neural.samples import Sample, allowed_tags, in_windows, recased, with_filler
from recipe.corpora.labelled import CORPORA, read_corpus, with_open_types
from recipe.corpora.overlap import letters, reserved_posts

# Crowd and automatic labels count for less.
_TRUST = {"tweetner7": 0.5, "mitchell-en": 0.6, "btc": 0.8, "multiconer1-es": 0.5, "multiconer2-en": 0.5, "snips": 0.5}
_CASES = {"lower": 0.15, "title": 0.03, "upper": 0.03}
_EMOJI_SHARE = 0.08
_EMOJI = "😂😭😍❤🔥✨🙏👀💀🥺😊😩🎉👏💕🤣😅🙄👍💯😎😢🤔💙⭐🥰😱🙌✅🌟"


@cache
def training_examples(data: Path, name: str) -> list[Example]:
    """A corpus's training posts, less repeats and any that equal a dev or test post."""
    reserved = reserved_posts(data)
    distinct = {letters(example.text): example for example in read_corpus(data, name, "train")}
    return [example for key, example in distinct.items() if key not in reserved]


def tagger_sample(example: Example, corpus: str) -> Sample:
    # The corpora disagree on whether a band is a person or an organization.
    unsure = tuple(span[:2] for span in example.spans if span.type == "artist")
    spans = tuple(span for span in example.spans if span.type not in (*PATTERN_TYPES, "artist"))
    tokens = Tokens(example.text)
    labelled = CORPORA[corpus].labelled if corpus in CORPORA else NAME_TYPES
    allowed = allowed_tags(with_open_types(replace(example, spans=spans)), tokens, NAME_TYPES, labelled)
    for start, end in unsure:
        first, stop = tokens.covering(start, end)
        if first < stop and tokens.words[first][0] != "@":
            allowed[first:stop] = False
            allowed[first, [1, 3]] = True
            allowed[first + 1 : stop, [2, 4]] = True
    return Sample(tokens.words, allowed, weight=_TRUST.get(corpus, 1.0))


def draw_examples(data: Path, mix: Mapping[str, int], rng: random.Random) -> list[tuple[str, Example]]:
    """So many posts from each corpus, repeated if it has fewer."""
    drawn = []
    for name, count in mix.items():
        examples = training_examples(data, name)
        if name.startswith("xlime"):  # most of its posts name nothing
            examples = [example for example in examples if example.spans or rng.random() < 0.25]
        rounds, rest = divmod(count, len(examples))
        drawn += [(name, example) for example in examples * rounds + rng.sample(examples, rest)]
    return drawn


def with_noise(samples: list[Sample], rng: random.Random) -> list[Sample]:
    """Windows of the samples. Some are in another case, so that capitals are never the only clue.

    Some get an emoji, often beside a candidate: most corpora have had theirs removed.
    """
    noisy: list[Sample] = []
    for sample in samples:
        if sample.words and rng.random() < _EMOJI_SHARE:
            edges = [edge for verdict in sample.verdicts if verdict.target > 0.3 for edge in verdict.candidate[2:4]]
            at = rng.choice([*edges, rng.randrange(len(sample.words)), len(sample.words)])
            sample = with_filler(sample, at, rng.choice(_EMOJI))
        [case] = rng.choices([*_CASES, ""], [*_CASES.values(), 1 - sum(_CASES.values())])
        noisy += in_windows(recased(sample, case) if case else sample)
    return noisy
