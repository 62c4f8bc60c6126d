"""Scores and errors, as text and as JSON."""

from collections.abc import Iterator
from typing import Any

from namedrop.evaluation.compare import Evaluation, Mistake
from namedrop.evaluation.scores import Labelled, Score, Tally

FORMAT_VERSION = 1

_CONTEXT_CHARACTERS = 40


def score_lines(tally: Tally) -> list[str]:
    """Format the scores as a table by type, in percent."""
    rows = [*tally.by_type().items(), ("all", tally.micro())]
    width = max(len("type"), *(len(name) for name, _ in rows))
    return [
        f"{'type':{width}}  precision  recall     F1    gold  predicted",
        *(
            f"{name:{width}}  {100 * score.precision:9.1f}  {100 * score.recall:6.1f}  {100 * score.f1:5.1f}"
            f"  {score.gold:6}  {score.predicted:9}"
            for name, score in rows
        ),
    ]


def note_lines(evaluation: Evaluation) -> Iterator[str]:
    """Yield the notes that a reader needs to interpret the scores."""
    if evaluation.renamed:
        yield "Labels read as: " + ", ".join(f"{label}={name}" for label, name in evaluation.renamed.items())
    if evaluation.unknown:
        yield f"The model has no {', '.join(evaluation.unknown)}, so those count as missed (see --map and --types)."
    if evaluation.unscored:
        yield "Not scored: " + ", ".join(f"{count:,} {name}" for name, count in evaluation.unscored.most_common())


def mistake_line(mistake: Mistake) -> str:
    """Describe an error in one line, with the text around it."""
    example, error, gold, predicted = mistake
    text = example.text
    sides = {side: span for side, span in (("gold", gold), ("predicted", predicted)) if span}
    start = max(min(first for first, _, _ in sides.values()) - _CONTEXT_CHARACTERS, 0)
    end = max(stop for _, stop, _ in sides.values()) + _CONTEXT_CHARACTERS
    spans = ", ".join(f'{side} {name} "{text[first:stop]}"' for side, (first, stop, name) in sides.items())
    excerpt = ("…" if start > 0 else "") + text[start:end] + ("…" if end < len(text) else "")
    return f"{example.origin}: {error}: {spans} in: {excerpt}"


def evaluation_record(evaluation: Evaluation, *, errors: bool) -> dict[str, Any]:
    """Return the record that `namedrop evaluate --json` writes. With `errors`, it lists each error."""
    record = {
        "format": FORMAT_VERSION,
        "posts": evaluation.posts,
        **_score_record(evaluation.tally.micro()),
        "types": {name: _score_record(score) for name, score in evaluation.tally.by_type().items()},
        "renamed": evaluation.renamed,
        "unscored": dict(evaluation.unscored),
        "unknown": evaluation.unknown,
    }
    if errors:
        record["errors"] = [
            {
                "source": example.origin,
                "error": error,
                "gold": _span_record(example.text, gold),
                "predicted": _span_record(example.text, predicted),
                "text": example.text,
            }
            for example, error, gold, predicted in evaluation.mistakes
        ]
    return record


def _score_record(score: Score) -> dict[str, float]:
    return {"precision": score.precision, "recall": score.recall, "f1": score.f1, **score._asdict()}


def _span_record(text: str, span: Labelled | None) -> dict[str, Any] | None:
    if span is None:
        return None
    start, end, name = span
    return {"start": start, "end": end, "text": text[start:end], "type": name}
