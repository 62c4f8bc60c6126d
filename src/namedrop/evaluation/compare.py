"""Compare predictions with gold labels: which types count, the scores, and the errors."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from namedrop.catalog.kinds import model_kind
from namedrop.errors import NamedropError
from namedrop.evaluation.protocol import SHARED_TYPES, Typed, comparable
from namedrop.evaluation.scores import Labelled, Tally
from namedrop.labels.example import Example
from namedrop.labels.names import can_mean, closest_type, open_type
from namedrop.text.span import NAME_TYPES, PATTERN_TYPES, Span, overlap

ALL_TYPES = "all"

_Predictions = Iterable[Iterable[Typed]]


class Mistake(NamedTuple):
    """A gold span that was missed, a predicted span that is wrong, or an overlapping pair of those."""

    example: Example
    error: str
    """`missed`, `spurious`, `type` (the right span) or `boundary` (an overlapping one)."""
    gold: Labelled | None
    predicted: Labelled | None


@dataclass
class Evaluation:
    """The counts and errors of one comparison, and notes on how the labels were read."""

    posts: int
    tally: Tally = field(default_factory=Tally)
    mistakes: list[Mistake] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    """Gold labels that were scored under another name."""
    unscored: Counter[str] = field(default_factory=Counter)
    """Gold and predicted spans of the types that were left out."""
    unknown: list[str] = field(default_factory=list)
    """Scored types that the model cannot tag."""


def score_entities(
    examples: Sequence[Example],
    predictions: _Predictions,
    model_types: Collection[str],
    *,
    types: Collection[str] = (),
    renames: Mapping[str, str] | None = None,
    trimmed: bool = False,
) -> Evaluation:
    """Score open entities.

    By default all types count but those of namedrop's own that the gold labels never use: a file that
    marks only people says nothing of dates.
    """
    renames = renames or {}

    def model_type(label: str) -> str:
        return closest_type(renames.get(label, label), model_types) or renames.get(label, label)

    labels = {label: model_type(label) for label in _labels_in(examples)}
    _check_renames(renames, labels)
    scored = _scored_types(set(labels.values()), model_types, types, model_type, trimmed)
    evaluation = Evaluation(
        len(examples),
        renamed={label: name for label, name in sorted(labels.items()) if label != name},
        unknown=sorted(scored - set(model_types)),
    )
    for example, predicted in zip(examples, predictions, strict=True):
        gold = tuple(span._replace(type=labels[span.type]) for span in example.spans)
        rejected = tuple(span._replace(type=labels[span.type]) for span in example.rejected)
        answers = replace(example, spans=gold, rejected=rejected, unlabelled=example.undecided)
        _score_post(evaluation, answers, list(predicted), scored, trimmed)
    return evaluation


def _scored_types(
    gold_types: set[str],
    model_types: Collection[str],
    requested: Collection[str],
    model_type: Callable[[str], str],
    trimmed: bool,
) -> set[str]:
    known = {*gold_types, *model_types}
    if requested:
        return known if ALL_TYPES in requested else _checked_types(map(model_type, requested), known)
    if trimmed:
        return {name for name in known if open_type(name) in SHARED_TYPES}
    unused = {*NAME_TYPES, *PATTERN_TYPES} - gold_types if gold_types else set()
    return known - unused


def score_mentions(
    examples: Sequence[Example],
    predictions: _Predictions,
    kinds: Collection[str],
    *,
    types: Collection[str] = (),
    renames: Mapping[str, str] | None = None,
    trimmed: bool = False,
) -> Evaluation:
    """Score the mentions of a catalog with entries of these `kinds`.

    The gold mentions are the judgements. If there are none, they are the spans whose label may be of such a kind.
    """
    judged = any(example.judgements for example in examples)
    answers = [_as_spans(example) if judged else example for example in examples]
    labels = _labels_in(answers)
    _check_renames(renames or {}, labels)
    meanings = {label: (renames or {}).get(label, label) for label in labels}
    has_chosen_types = bool(types) and ALL_TYPES not in types
    if has_chosen_types:
        wanted = _checked_types((closest_type(name, labels) or name for name in types), labels)
    elif types:
        wanted = labels
    else:
        wanted = {label for label in labels if any(can_mean(meanings[label], kind) for kind in kinds)}
    if labels and not wanted:
        raise NamedropError(f"no gold label is of the catalog's kinds: pass --types with some of {_listed(labels)}")
    labels_of_kind = {kind: [label for label in sorted(wanted) if can_mean(meanings[label], kind)] for kind in kinds}
    fallback = sorted(wanted) if types and not judged else []

    def labelled(mention: Typed, example: Example) -> Span:
        """Give a mention the gold label for its kind. Of several, prefer that of a gold span that it overlaps."""
        kind = model_kind(mention.type)
        fitting = labels_of_kind.get(kind) or fallback or [kind]
        for span in (*example.spans, *example.rejected):
            if span.type in fitting and overlap(span.start, span.end, mention.start, mention.end):
                return Span(mention.start, mention.end, span.type)
        exact = (label for label in fitting if model_kind(meanings.get(label, label)) == kind)
        return Span(mention.start, mention.end, next(exact, fitting[0]))

    evaluation = Evaluation(len(examples))
    scored = wanted if has_chosen_types else wanted | set(kinds)
    for example, predicted in zip(answers, predictions, strict=True):
        _score_post(
            evaluation, example, [labelled(mention, example) for mention in predicted], scored, trimmed, handles=True
        )
    return evaluation


def _labels_in(examples: Iterable[Example]) -> set[str]:
    return {span.type for example in examples for span in (*example.spans, *example.rejected)}


def _as_spans(example: Example) -> Example:
    """Return the example with its judgements in place of its spans."""
    accepted, rejected = (
        tuple(Span(each.start, each.end, each.kind) for each in example.judgements if each.accepted is verdict)
        for verdict in (True, False)
    )
    return replace(example, spans=accepted, rejected=rejected)


def _check_renames(renames: Iterable[str], labels: Collection[str]) -> None:
    if unknown := set(renames) - set(labels):
        advice = f"choose from {_listed(labels)}" if labels else "leave it out"
        raise NamedropError(f"--map names {_listed(unknown)}, which no gold span has: {advice}")


def _checked_types(names: Iterable[str], known: set[str]) -> set[str]:
    chosen = set(names)
    if unknown := chosen - known:
        raise NamedropError(f"no span can have the type {_listed(unknown)}: choose from {_listed(known)}")
    return chosen


def _listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names))


def _score_post(
    evaluation: Evaluation,
    example: Example,
    predictions: Sequence[Typed],
    scored: set[str],
    trimmed: bool,
    *,
    handles: bool = False,
) -> None:
    """Add one post's counts and errors to the evaluation."""

    def counted(spans: Iterable[Typed]) -> set[Labelled]:
        if trimmed:
            return comparable(example, spans, scored, handles=handles)
        return {
            (span.start, span.end, span.type)
            for span in spans
            if span.type in scored and not any(overlap(span.start, span.end, *each) for each in example.unlabelled)
        }

    gold, predicted = counted(example.spans), counted(predictions)
    if not example.complete:  # only what contradicts a mark is known to be wrong
        rejected = counted(example.rejected)
        predicted = {span for span in predicted if span in rejected or any(_overlap(span, true) for true in gold)}
    evaluation.tally.add(gold, predicted)
    evaluation.unscored.update(
        span.type for spans in (example.spans, predictions) for span in spans if span.type not in scored
    )
    evaluation.mistakes += _mistakes(example, sorted(gold - predicted), sorted(predicted - gold))


def _overlap(one: Labelled, other: Labelled) -> bool:
    (start, end, _), (other_start, other_end, _) = one, other
    return overlap(start, end, other_start, other_end)


def _mistakes(example: Example, missed: list[Labelled], spurious: list[Labelled]) -> Iterator[Mistake]:
    """Yield the errors in order, and pair a missed span with a spurious one that overlaps it."""
    missed, spurious = missed[::-1], spurious[::-1]
    while missed or spurious:
        if missed and spurious and _overlap(missed[-1], spurious[-1]):
            (*gold_bounds, _), (*predicted_bounds, _) = missed[-1], spurious[-1]
            error = "type" if gold_bounds == predicted_bounds else "boundary"
            yield Mistake(example, error, missed.pop(), spurious.pop())
        elif not spurious or (missed and missed[-1] < spurious[-1]):
            yield Mistake(example, "missed", missed.pop(), None)
        else:
            yield Mistake(example, "spurious", None, spurious.pop())
