"""All that has been decided about one text, and its record in the labels."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from namedrop.catalog.kinds import model_kind
from namedrop.labels.names import can_mean
from namedrop.labels.records import FORMAT_VERSION, record_draft
from namedrop.labels.repairs import Draft, LabelError, Mark, Repairs, repaired
from namedrop.text.span import overlap

Action = Literal["accept", "reject", "skip", "add"]
Place = tuple[int, int, str]
"""A span's start, end and type."""


class ReviewSpan(NamedTuple):
    """A span under review: one from the results, or one that the user added."""

    start: int
    end: int
    type: str
    score: float | None = None
    """None for one that was added."""
    match: str | None = None
    """Only a catalog mention has one."""
    entry: dict[str, Any] | None = None
    verdict: str | None = None
    replaced: bool = False
    """Whether it is rejected only because an accepted span contradicts it."""

    @property
    def place(self) -> Place:
        """The start, end and type, which identify the span in its text."""
        return self.start, self.end, self.type

    @property
    def is_added(self) -> bool:
        """Whether the user added it."""
        return self.score is None

    def overrules(self, entry_id: str | None) -> bool:
        """Tell whether the user picked an entry for this span, and not the one with this id."""
        return self.is_added and self.entry is not None and self.entry.get("id") != entry_id


@dataclass(frozen=True)
class Annotation:
    """The user's verdicts on one text. All posts with that text share them."""

    id: str
    text: str
    spans: dict[Place, ReviewSpan] = field(default_factory=dict)
    """Those with a verdict."""
    complete: bool = False
    """Whether the user confirmed that the text has no other entities."""
    passed: bool = False
    """Whether the user skipped the whole post."""

    def merged_with(self, found: list[ReviewSpan]) -> list[ReviewSpan]:
        """List the spans `found` in the results, with their verdicts, and any other accepted spans."""
        shown = {place: span for place, span in self.spans.items() if span.verdict == "accept"}
        for span in found:
            judged = self.spans.get(span.place, span)
            if not judged.overrules(span.entry["id"] if span.entry else None):
                shown[span.place] = span._replace(verdict=judged.verdict, replaced=judged.replaced)
        return [shown[place] for place in sorted(shown)]

    def with_verdict(self, span: ReviewSpan, verdict: str, found: list[ReviewSpan]) -> "Annotation":
        """Return a copy in which a span has this verdict.

        An accepted span replaces those that it contradicts, for as long as it stays accepted. An added span that is
        not accepted is withdrawn.
        """
        spans = self.spans | {span.place: span._replace(verdict=verdict, replaced=False)}
        for other in self.merged_with(found):
            if verdict == "accept" and other.verdict != "reject" and _contradicts(span, other):
                spans[other.place] = other._replace(verdict="reject", replaced=True)
        spans = {place: each for place, each in spans.items() if each.verdict == "accept" or not each.is_added}
        spans = {place: each for place, each in spans.items() if not each.replaced or _is_contradicted(each, spans)}
        is_reopened = any(each.place in self.spans and each.place not in spans for each in found)
        return replace(self, spans=spans, complete=self.complete and verdict != "skip" and not is_reopened)

    def completed(self, found: list[ReviewSpan]) -> "Annotation":
        """Return a complete copy, which accepts the remaining spans except those that an accepted one contradicts."""
        spans = dict(self.spans)
        for span in self.merged_with(found):
            if span.verdict in (None, "skip"):
                is_replaced = _is_contradicted(span, spans)
                spans[span.place] = span._replace(verdict="reject" if is_replaced else "accept", replaced=is_replaced)
        return replace(self, spans=spans, complete=True)

    def to_record(self) -> dict[str, Any]:
        """Return the record for the labels file. Raises LabelError for one that `train` and `evaluate` would refuse."""
        record: dict[str, Any] = {"format": FORMAT_VERSION, "id": self.id, "text": self.text, "complete": self.complete}
        record["entities"] = []
        for _, span in sorted(self.spans.items()):
            fields = {"start": span.start, "end": span.end, "text": self.text[span.start : span.end]}
            known = span._asdict() | {"replaced": span.replaced or None, "added": span.is_added or None}
            fields |= {name: value for name, value in known.items() if value is not None}
            record.setdefault("skipped" if span.verdict == "skip" else "entities", []).append(fields)
        if draft := record_draft(record, Repairs()):
            repaired(draft, Repairs())
        return record | ({"passed": True} if self.passed else {})

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Annotation":
        """Read a record that `to_record` wrote."""
        spans = [_read_span(each) for each in (*record["entities"], *record.get("skipped", ()))]
        places = {span.place: span for span in spans}
        return cls(str(record["id"]), record["text"], places, record.get("complete", True), "passed" in record)


def added_span(text: str, place: Place, entry: dict[str, Any] | None, *, is_mention: bool) -> ReviewSpan:
    """Make the user's own span, without the spaces and the # or @ at its edges, as labels are read."""
    start, end, kind = place
    if not 0 <= start < end <= len(text):
        raise LabelError(f"the span {start}-{end} is not inside the post: count in code points")
    if not (trimmed := repaired(Draft(text, [Mark(start, end, kind)]), Repairs()).spans):
        raise LabelError("the span holds only spaces: select a word")
    span = trimmed[0]
    return ReviewSpan(span.start, span.end, span.type, match="full" if is_mention or entry else None, entry=entry)


def _read_span(fields: dict[str, Any]) -> ReviewSpan:
    return ReviewSpan(
        start=int(fields["start"]),
        end=int(fields["end"]),
        type=fields["type"],
        score=None if fields.get("added") else fields.get("score", 1),
        match=fields.get("match"),
        entry=fields.get("entry"),
        verdict=fields.get("verdict", "accept"),
        replaced=bool(fields.get("replaced")),
    )


def _is_contradicted(span: ReviewSpan, spans: dict[Place, ReviewSpan]) -> bool:
    return any(other.verdict == "accept" and _contradicts(span, other) for other in spans.values())


def _contradicts(span: ReviewSpan, other: ReviewSpan) -> bool:
    """Tell whether two spans cannot both be right. Overlapping spans cannot, except that a film is also a WORK."""
    if span.place == other.place or not overlap(span.start, span.end, other.start, other.end):
        return False
    if (span.start, span.end) != (other.start, other.end) or bool(span.match) == bool(other.match):
        return True
    mention, entity = (span, other) if span.match else (other, span)
    return not can_mean(entity.type, model_kind(mention.type))
