"""What Nerit's experiments share: corpora with their own labels, and exact-span scores."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from namedrop.evaluation.scores import Tally
from namedrop.labels.example import Example
from namedrop.labels.repairs import Draft, Mark, Repairs, repaired
from namedrop.models.base import Query
from namedrop.models.nerit.model import NeritModel
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens
from recipe.corpora.labelled import read_published


@cache
def corpus(data: Path, name: str, split: str) -> list[Example]:
    """A split as `namedrop train` would hold it: spans leave out a leading # or @."""
    return [
        repaired(Draft(example.text, [Mark(*span[:3]) for span in example.spans]), Repairs())
        for example in read_published(data, name, split)
    ]


def relabelled(examples: Iterable[Example], names: dict[str, str]) -> list[Example]:
    """With only the types in `names`, under their new names."""
    return [
        replace(example, spans=tuple(s._replace(type=names[s.type]) for s in example.spans if s.type in names))
        for example in examples
    ]


def tagged(model: NeritModel, examples: Sequence[Example]) -> list[list[Span]]:
    return [each.spans for each in model.predict([Query(Tokens(example.text)) for example in examples], tag=True)]


def counted(examples: Sequence[Example], predictions: Iterable[Iterable[Span]]) -> Tally:
    tally = Tally()
    for example, spans in zip(examples, predictions, strict=True):
        tally.add((span[:3] for span in example.spans), (span[:3] for span in spans))
    return tally
