"""One step of a review. The labels hold only its outcome, so what it did is read from the difference."""

from typing import Any, NamedTuple

from namedrop.server.review.annotation import Annotation, ReviewSpan


class Step(NamedTuple):
    """The annotation of one text, before and after a user's action."""

    before: Annotation
    after: Annotation

    def change(self) -> tuple[str, ReviewSpan | None]:
        """Return the action, and its span unless it was about the whole post."""
        before, after = self
        if after.complete and not before.complete:
            return "complete", None
        changed = [span for place, span in after.spans.items() if span != before.spans.get(place)]
        # The spans that another replaced changed only as a side effect.
        if span := min(changed, key=lambda span: (span.verdict != "accept", span.replaced), default=None):
            return "add" if span.is_added else span.verdict or "accept", span
        withdrawn = [span for place, span in before.spans.items() if span.is_added and place not in after.spans]
        return ("reject", withdrawn[0]) if withdrawn else ("pass", None)

    def summary(self) -> dict[str, Any]:
        """Describe the step for the page."""
        action, span = self.change()
        return {"action": action, "id": self.after.id, "text": self.after.text, "span": span and span._asdict()}
