"""Get predictions for gold posts, from a recognizer or a file, and score them."""

from collections.abc import Sequence
from typing import Any

from tqdm import tqdm

from namedrop.catalog.kinds import model_kind
from namedrop.errors import NamedropError
from namedrop.evaluation.compare import Evaluation, score_entities, score_mentions
from namedrop.labels.example import Example
from namedrop.recognizer import Recognizer
from namedrop.text.span import Span

_BATCH_POSTS = 256


def evaluate(examples: Sequence[Example], recognizer: Recognizer, *, mentions: bool, **rules: Any) -> Evaluation:
    """Score `find` if `mentions`, and otherwise `tag`. The `rules` are those of `score_entities`."""
    if not mentions and not recognizer.types:
        raise NamedropError("this model only judges catalog mentions: add --catalog FILE")
    if not mentions and _only_judgements(examples):
        raise NamedropError("these labels only judge catalog mentions: add --catalog FILE")
    run = recognizer.find_many if mentions else recognizer.tag_many
    results = run((example.text for example in examples), batch_size=_BATCH_POSTS)
    shown = tqdm(results, "Scoring", len(examples), leave=False, unit="post", disable=None, delay=1)
    predictions = (result.entities for result in shown)
    if mentions:
        kinds = {model_kind(entry.type) for entry in recognizer.catalog}
        return score_mentions(examples, predictions, kinds, **rules)
    return score_entities(examples, predictions, recognizer.types, **rules)


def evaluate_saved(examples: Sequence[Example], predicted: Sequence[Example], **rules: Any) -> Evaluation:
    """Score what any system wrote for the same posts in the same order."""
    if len(examples) != len(predicted):
        raise NamedropError(
            f"there are {len(examples):,} gold posts and {len(predicted):,} predicted: give the same posts in both"
        )
    for gold, other in zip(examples, predicted, strict=True):
        if gold.text != other.text:
            raise NamedropError(f"the text at {other.origin} is not that at {gold.origin}: give the same posts in both")
    if _only_judgements(examples) or _only_judgements(predicted):
        mentions = [_accepted_mentions(other) for other in predicted]
        kinds = {each.kind for example in (*examples, *predicted) for each in example.judgements}
        return score_mentions(examples, mentions, kinds, **rules)
    types = {span.type for other in predicted for span in other.spans}
    evaluation = score_entities(examples, (other.spans for other in predicted), types, **rules)
    evaluation.unknown.clear()  # a file does not say what its system could have tagged
    return evaluation


def _accepted_mentions(example: Example) -> list[Span]:
    return [Span(each.start, each.end, each.kind) for each in example.judgements if each.accepted]


def _only_judgements(examples: Sequence[Example]) -> bool:
    return any(each.judgements for each in examples) and not any(each.spans or each.rejected for each in examples)
