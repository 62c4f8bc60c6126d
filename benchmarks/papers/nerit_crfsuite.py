"""python-crfsuite on the very features that Nerit's tagger uses."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import pycrfsuite

from namedrop.labels.bio import tag_runs
from namedrop.labels.example import Example
from namedrop.models.nerit.features import Templates, extract
from namedrop.models.nerit.lattice import SCHEMES
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens
from namedrop.training.nerit.train import gold_tags

SETTINGS = {"c1": 0.0, "c2": 1.0, "max_iterations": 100}
"""For L-BFGS, its default solver. The penalties were chosen on the dev folds."""


def _attributes(tokens: Sequence[Tokens]) -> Iterator[list[list[str]]]:
    """It gets our compiled extraction too, and only has to turn the hashes into the strings that it needs."""
    posts, words, keys = extract([each.words for each in tokens], Templates())
    names, bounds = keys.byteswap().tobytes().hex(" ", 8).split(), words.tolist()
    for first, stop in pairwise(posts.tolist()):
        yield [names[start:end] for start, end in pairwise(bounds[first : stop + 1])]


def train_crf(examples: Sequence[Example], scheme: str, path: Path) -> pycrfsuite.Tagger:
    parts = SCHEMES[scheme]
    types = sorted({span.type for example in examples for span in example.spans})
    names = ["O", *(f"{prefix}-{name}" for name in types for prefix in "BILU"[:parts])]
    tokens = [Tokens(example.text) for example in examples]
    trainer = pycrfsuite.Trainer(params=SETTINGS, verbose=False)
    for example, own, attributes in zip(examples, tokens, _attributes(tokens), strict=True):
        trainer.append(attributes, [names[tag] for tag in gold_tags(example, own, example.spans, types, parts)])
    trainer.train(str(path))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return tagger


def tag_crf(tagger: pycrfsuite.Tagger, examples: Sequence[Example]) -> list[list[Span]]:
    tokens = [Tokens(example.text) for example in examples]
    return [
        [Span(*own.span(first, stop), name) for first, stop, name in tag_runs(tagger.tag(attributes))]
        for own, attributes in zip(tokens, _attributes(tokens), strict=True)
    ]
