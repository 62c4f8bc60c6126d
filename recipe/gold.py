"""The labelled corpora as tagger samples."""

import random
from dataclasses import replace

from namedrop.labels.example import Example
from namedrop.text.span import NAME_TYPES, PATTERN_TYPES
from namedrop.text.tokens import Tokens
from namedrop.training.neural.samples import Sample, allowed_tags, in_windows, recased, with_filler
from recipe.corpora.labelled import with_open_types
from recipe.corpora.splits import labelled_types
from recipe.hashtags import without_hashtag_parts

# Crowd and automatic labels count for less.
_TRUST = {"tweetner7": 0.5, "mitchell-en": 0.6, "btc": 0.8, "thainer": 0.6}
_AUTOMATIC_TRUST = 0.5
_CASES = {"lower": 0.15, "title": 0.03, "upper": 0.03}
_MARKDOWN_SHARE = 0.03
_EMOJI_SHARE = 0.08
_EMOJI = "😂😭😍❤🔥✨🙏👀💀🥺😊😩🎉👏💕🤣😅🙄👍💯😎😢🤔💙⭐🥰😱🙌✅🌟"


def tagger_sample(example: Example, corpus: str) -> Sample:
    """Make a sample that teaches the tagger what this corpus's labels can be trusted for."""
    example = without_hashtag_parts(example)
    # The corpora disagree on whether a band is a person or an organization.
    unsure = tuple(span[:2] for span in example.spans if span.type == "artist")
    spans = tuple(span for span in example.spans if span.type not in (*PATTERN_TYPES, "artist"))
    tokens = Tokens(example.text)
    labelled = NAME_TYPES if corpus == "written" else labelled_types(corpus)
    allowed = allowed_tags(with_open_types(replace(example, spans=spans)), tokens, NAME_TYPES, labelled)
    for start, end in unsure:
        first, stop = tokens.covering(start, end)
        if first < stop and tokens.words[first][0] != "@":
            allowed[first:stop] = False
            allowed[first, [1, 3]] = True
            allowed[first + 1 : stop, [2, 4]] = True
    weight = _AUTOMATIC_TRUST if corpus.startswith("multiconer") else _TRUST.get(corpus, 1.0)
    return Sample(tokens.words, allowed, weight=weight)


def with_noise(samples: list[Sample], rng: random.Random) -> list[Sample]:
    """Windows of the samples. Some are in another case, so that capitals are never the only clue.

    Some get an emoji, often beside a candidate: most corpora have had theirs removed. Some get Markdown.
    """
    noisy: list[Sample] = []
    for sample in samples:
        if sample.words and rng.random() < _EMOJI_SHARE:
            edges = [edge for verdict in sample.verdicts if verdict.target > 0.3 for edge in verdict.candidate[2:4]]
            at = rng.choice([*edges, rng.randrange(len(sample.words)), len(sample.words)])
            sample = with_filler(sample, at, rng.choice(_EMOJI))
        if sample.verdicts and rng.random() < _MARKDOWN_SHARE:
            name, sign = rng.choice(sample.verdicts).candidate, rng.choice("**_")
            for at in (name.stop, name.stop, name.first, name.first):
                sample = with_filler(sample, at, sign)
        [case] = rng.choices([*_CASES, ""], [*_CASES.values(), 1 - sum(_CASES.values())])
        noisy += in_windows(recased(sample, case) if case else sample)
    return noisy
