"""Set predictions beside gold labels: which types count, the scores, and the errors."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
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
    example: Example
    error: str
    """`missed`, `spurious`, `type` (the right span) or `boundary` (an overlapping one)."""
    gold: Labelled | None
    predicted: Labelled | None


@dataclass
class Evaluation:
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

    def own(label: str) -> str:
        return closest_type(renames.get(label, label), model_types) or renames.get(label, label)

    labels = {label: own(label) for label in _labels_in(examples)}
    _check_renames(renames, labels)
    known = {*labels.values(), *model_types}
    if types:
        scored = known if ALL_TYPES in types else _chosen(map(own, types), known)
    elif trimmed:
        scored = {name for name in known if open_type(name) in SHARED_TYPES}
    else:
        scored = known - ({*NAME_TYPES, *PATTERN_TYPES} - {*labels.values()} if labels else set())
    evaluation = Evaluation(
        len(examples),
        renamed={label: name for label, name in sorted(labels.items()) if label != name},
        unknown=sorted(scored - set(model_types)),
    )
    for example, predicted in zip(examples, predictions, strict=True):
        gold, rejected = ([s._replace(type=labels[s.type]) for s in of] for of in (example.spans, example.rejected))
        answers = replace(example, spans=tuple(gold), rejected=tuple(rejected), unlabelled=example.undecided)
        _add(evaluation, answers, list(predicted), scored, trimmed)
    return evaluation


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
    if types and ALL_TYPES not in types:
        wanted = _chosen((closest_type(name, labels) or name for name in types), labels)
    else:
        wanted = {label for label in labels if types or any(can_mean(meanings[label], kind) for kind in kinds)}
    if labels and not wanted:
        raise NamedropError(f"no gold label is of the catalog's kinds: pass --types with some of {_listed(labels)}")
    label_of = {kind: [label for label in sorted(wanted) if can_mean(meanings[label], kind)] for kind in kinds}

    def labelled(mention: Typed, example: Example) -> Span:
        """Under the gold label for its kind, and of several, the one at its place."""
        kind = model_kind(mention.type)
        fitting = label_of.get(kind) or (sorted(wanted) if types and not judged else []) or [kind]
        here = (
            s.type for s in (*example.spans, *example.rejected) if overlap(s.start, s.end, mention.start, mention.end)
        )
        own = (label for label in fitting if model_kind(meanings[label] if label in labels else label) == kind)
        name = next((label for label in here if label in fitting), None) or next(own, fitting[0])
        return Span(mention.start, mention.end, name)

    evaluation = Evaluation(len(examples))
    scored = wanted if types and ALL_TYPES not in types else wanted | set(kinds)
    for example, predicted in zip(answers, predictions, strict=True):
        _add(evaluation, example, [labelled(mention, example) for mention in predicted], scored, trimmed, handles=True)
    return evaluation


def _labels_in(examples: Iterable[Example]) -> set[str]:
    return {span.type for example in examples for span in (*example.spans, *example.rejected)}


def _as_spans(example: Example) -> Example:
    accepted, rejected = (
        tuple(Span(*judgement[:3]) for judgement in example.judgements if judgement.accepted is verdict)
        for verdict in (True, False)
    )
    return replace(example, spans=accepted, rejected=rejected)


def _check_renames(renames: Iterable[str], labels: Collection[str]) -> None:
    if strangers := set(renames) - set(labels):
        advice = f"choose from {_listed(labels)}" if labels else "leave it out"
        raise NamedropError(f"--map names {_listed(strangers)}, which no gold span has: {advice}")


def _chosen(names: Iterable[str], known: set[str]) -> set[str]:
    chosen = set(names)
    if strangers := chosen - known:
        raise NamedropError(f"no span can have the type {_listed(strangers)}: choose from {_listed(known)}")
    return chosen


def _listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names))


def _add(
    evaluation: Evaluation,
    example: Example,
    predictions: Sequence[Typed],
    scored: set[str],
    trimmed: bool,
    *,
    handles: bool = False,
) -> None:
    def counted(spans: Iterable[Typed]) -> set[Labelled]:
        if trimmed:
            return comparable(example, spans, scored, handles=handles)
        kept = ((span.start, span.end, span.type) for span in spans if span.type in scored)
        return {span for span in kept if not any(_overlap(span, stretch) for stretch in example.unlabelled)}

    gold, predicted = counted(example.spans), counted(predictions)
    if not example.complete:  # only what contradicts a mark is known to be wrong
        rejected = counted(example.rejected)
        predicted = {span for span in predicted if span in rejected or any(_overlap(span, true) for true in gold)}
    evaluation.tally.add(gold, predicted)
    evaluation.unscored.update(
        span.type for spans in (example.spans, predictions) for span in spans if span.type not in scored
    )
    evaluation.mistakes += _mistakes(example, sorted(gold - predicted), sorted(predicted - gold))


def _overlap(one: Labelled, other: Labelled | tuple[int, int]) -> bool:
    return overlap(one[0], one[1], other[0], other[1])


def _mistakes(example: Example, missed: list[Labelled], spurious: list[Labelled]) -> Iterator[Mistake]:
    """In order, with a missed span paired to a spurious one that overlaps it."""
    missed, spurious = missed[::-1], spurious[::-1]
    while missed or spurious:
        if missed and spurious and _overlap(missed[-1], spurious[-1]):
            error = "type" if missed[-1][:2] == spurious[-1][:2] else "boundary"
            yield Mistake(example, error, missed.pop(), spurious.pop())
        elif not spurious or (missed and missed[-1] < spurious[-1]):
            yield Mistake(example, "missed", missed.pop(), None)
        else:
            yield Mistake(example, "spurious", None, spurious.pop())
