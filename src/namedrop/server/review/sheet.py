"""All that has been decided about one text, and its record in the labels."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from namedrop.catalog.kinds import model_kind
from namedrop.labels.names import can_mean
from namedrop.labels.records import FORMAT_VERSION, record_draft
from namedrop.labels.repairs import Draft, LabelError, Mark, Repairs, mended

Action = Literal["accept", "reject", "skip", "add"]
Place = tuple[int, int, str]
"""A span's start, end and type."""


class Span(NamedTuple):
    start: int
    end: int
    type: str
    score: float | None = None
    """None for one that was added."""
    match: str | None = None
    """Only a catalog mention has one."""
    entry: dict[str, Any] | None = None
    verdict: str | None = None

    @property
    def place(self) -> Place:
        return self.start, self.end, self.type


@dataclass(frozen=True)
class Sheet:
    id: str
    text: str
    spans: dict[Place, Span] = field(default_factory=dict)
    """Those with a verdict."""
    complete: bool = False
    passed: bool = False

    def beside(self, found: list[Span]) -> list[Span]:
        """The spans in the results, with any verdicts, and those that were accepted besides."""
        shown = {place: span for place, span in self.spans.items() if span.verdict == "accept"}
        for span in found:
            shown[span.place] = span._replace(verdict=self.spans.get(span.place, span).verdict)
        return [shown[place] for place in sorted(shown)]

    def judged(self, span: Span, verdict: str, found: list[Span]) -> "Sheet":
        """Accepting a span rejects those that it contradicts. An added span that is rejected is only withdrawn."""
        rivals = [other for other in self.beside(found) if verdict == "accept" and _contradicts(span, other)]
        spans = dict(self.spans)
        for each, its_verdict in (*((rival, "reject") for rival in rivals), (span, verdict)):
            spans[each.place] = each._replace(verdict=its_verdict)
            if each.score is None and its_verdict != "accept":
                del spans[each.place]
        return replace(self, spans=spans, complete=self.complete and verdict != "skip")

    def completed(self, found: list[Span]) -> "Sheet":
        sheet = self
        for span in self.beside(found):
            if span.verdict in (None, "skip"):
                is_beaten = any(
                    _contradicts(span, other) for other in sheet.spans.values() if other.verdict == "accept"
                )
                sheet = replace(
                    sheet, spans=sheet.spans | {span.place: span._replace(verdict="reject" if is_beaten else "accept")}
                )
        return replace(sheet, complete=True)

    def to_record(self) -> dict[str, Any]:
        """Raises LabelError for what `train` and `evaluate` would refuse."""
        record: dict[str, Any] = {"format": FORMAT_VERSION, "id": self.id, "text": self.text, "complete": self.complete}
        record["entities"] = []
        for _, span in sorted(self.spans.items()):
            fields = {"start": span.start, "end": span.end, "text": self.text[span.start : span.end]}
            fields |= {name: value for name, value in span._asdict().items() if value is not None}
            fields |= {"added": True} if span.score is None else {}
            record.setdefault("skipped" if span.verdict == "skip" else "entities", []).append(fields)
        if draft := record_draft(record, Repairs()):
            mended(draft, Repairs())
        return record | ({"passed": True} if self.passed else {})

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Sheet":
        spans = [
            Span(
                int(each["start"]), int(each["end"]), each["type"], None if each.get("added") else each.get("score", 1),
                each.get("match"), each.get("entry"), each.get("verdict", "accept"),
            )
            for each in (*record["entities"], *record.get("skipped", ()))
        ]  # fmt: skip
        places = {span.place: span for span in spans}
        return cls(str(record["id"]), record["text"], places, record.get("complete", True), "passed" in record)


def added_span(text: str, place: Place, *, is_mention: bool) -> Span:
    """Less the spaces and the # or @ at its edges, as labels are read."""
    start, end, kind = place
    if not 0 <= start < end <= len(text):
        raise LabelError(f"the span {start}-{end} is not inside the post: count in code points")
    if not (trimmed := mended(Draft(text, [Mark(start, end, kind)]), Repairs()).spans):
        raise LabelError("the span holds only spaces: select a word")
    return Span(*trimmed[0][:3], match="full" if is_mention else None)


def _contradicts(span: Span, other: Span) -> bool:
    """Overlapping spans cannot both be right, except that a film is also a WORK."""
    if span.place == other.place or span.end <= other.start or other.end <= span.start:
        return False
    if span[:2] != other[:2] or bool(span.match) == bool(other.match):
        return True
    mention, entity = (span, other) if span.match else (other, span)
    return not can_mean(entity.type, model_kind(mention.type))
