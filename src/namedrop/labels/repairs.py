"""Check a post's marks, and repair those whose meaning is clear."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from namedrop.catalog.kinds import model_kind
from namedrop.labels.example import Example, Judgement, Link
from namedrop.posts.post import MAX_POST_LENGTH
from namedrop.text.span import Span
from namedrop.text.tokens import is_handle, is_hashtag

Repairs = Counter[str]
"""How often each repair was made."""


class LabelError(Exception):
    """An error in one post. Whoever reads the file adds its name."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class Mark(NamedTuple):
    """A label as a file gives it."""

    start: int
    end: int
    type: str
    surface: str | None = None
    accepted: bool = True
    match: str | None = None
    """Only a catalog mention has one."""
    entry: dict[str, Any] | None = None
    added: bool = False


@dataclass
class Draft:
    """A post as a file gives it."""

    text: str
    marks: list[Mark] = field(default_factory=list)
    complete: bool = True
    id: str | None = None
    """A later draft with this id and text replaces this one."""
    adds: bool = False
    """Whether it is one of several answers about its text, to be put together."""
    in_utf16: bool = False
    """Whether its tool counts offsets in UTF-16 units, as doccano does."""


def repaired(draft: Draft, repairs: Repairs, origin: str = "") -> Example:
    """Turn a draft into an example, and count the repairs. Raises LabelError for marks whose meaning is unclear."""
    text = draft.text
    if len(text) > MAX_POST_LENGTH:
        raise LabelError(f"the post is over {MAX_POST_LENGTH:,} characters: split it")
    marks = _without_duplicates(text, _placed(text, _in_code_points(draft, repairs), repairs), repairs)
    spans, rejected, judgements, links = [], [], [], []
    for mark in marks:
        if mark.match:
            judgements.append(Judgement(mark.start, mark.end, model_kind(mark.type), mark.accepted, mark.match))
        elif mark.accepted:
            spans.append(Span(mark.start, mark.end, mark.type))
        else:
            rejected.append(Span(mark.start, mark.end, mark.type))
        if mark.entry:
            links.append(Link(mark.start, mark.end, mark.type, mark.entry, mark.added))
    return Example(
        text,
        _flattened(text, spans, repairs),
        tuple(judgements),
        draft.complete,
        rejected=tuple(rejected),
        origin=origin,
        links=tuple(links),
    )


def _without_duplicates(text: str, marks: Iterator[Mark], repairs: Repairs) -> list[Mark]:
    """Keep the last of each repeated mark, and sort them by their start, longest first."""
    distinct: dict[tuple[int, int, str, bool], Mark] = {}
    for mark in marks:
        key = (mark.start, -mark.end, mark.type, mark.match is None)
        if key in distinct:
            if distinct[key].accepted != mark.accepted:
                raise LabelError(f"{_quoted(text, mark)} is both accepted and rejected: keep one verdict")
            repairs["repeated spans dropped"] += 1
        distinct[key] = mark
    return [distinct[key] for key in sorted(distinct)]


def _in_code_points(draft: Draft, repairs: Repairs) -> list[Mark]:
    """Convert offsets that come without their text to code points, if they are in UTF-16 units.

    The tool's own unit is assumed, unless only the other one gives whole words.
    """
    text, marks = draft.text, draft.marks
    if max(text, default="") <= "\uffff" or any(mark.surface for mark in marks):
        return marks
    converted = _recounted(text, marks)
    if converted is None or converted == marks:
        return marks
    is_whole, is_whole_converted = (all(_is_whole_words(text, mark) for mark in each) for each in (marks, converted))
    if not (draft.in_utf16 if is_whole == is_whole_converted else is_whole_converted):
        return marks
    repairs["wrong offsets corrected"] += sum(old != new for old, new in zip(marks, converted, strict=True))
    return converted


def _is_whole_words(text: str, mark: Mark) -> bool:
    surface = text[mark.start : mark.end]
    cuts_word = any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in (mark.start, mark.end))
    return _fits(text, mark) and surface != "" and surface == surface.strip() and not cuts_word


def _placed(text: str, marks: list[Mark], repairs: Repairs) -> Iterator[Mark]:
    """Yield the marks with offsets in code points, without the spaces and the # or @ at their edges."""
    if not all(_fits(text, mark) for mark in marks):
        counted = _recounted(text, marks) or [mark if _fits(text, mark) else _moved(text, mark) for mark in marks]
        repairs["wrong offsets corrected"] += sum(old != new for old, new in zip(marks, counted, strict=True))
        marks = counted
    for mark in marks:
        surface = text[mark.start : mark.end]
        if not (bare := surface.strip()):
            repairs["blank spans dropped"] += 1
            continue
        if bare != surface:
            repairs["spans trimmed of spaces"] += 1
        start = mark.start + surface.index(bare)
        signed = (is_hashtag(bare) or is_handle(bare)) and (bare[1].isalnum() or bare[1] == "_")
        yield mark._replace(start=start + signed, end=start + len(bare))


def _fits(text: str, mark: Mark) -> bool:
    if not 0 <= mark.start <= mark.end <= len(text):
        return False
    found = text[mark.start : mark.end].split()
    # Label Studio writes a line break in a span's text as a backslash and n.
    return mark.surface is None or found in (mark.surface.split(), mark.surface.replace("\\n", "\n").split())


def _recounted(text: str, marks: list[Mark]) -> list[Mark] | None:
    """Convert the marks from UTF-16 units (as in a browser) or UTF-8 bytes. Return None if neither fits them all."""
    for encoding, unit in (("utf-16-le", 2), ("utf-8", 1)):
        sizes = (len(character.encode(encoding, "surrogatepass")) // unit for character in text)
        offsets = list(accumulate(sizes, initial=0))
        counted = [
            mark._replace(start=bisect_left(offsets, mark.start), end=bisect_left(offsets, mark.end)) for mark in marks
        ]
        if all(
            _fits(text, new)
            and (offsets[new.start], offsets[new.end]) == (old.start, old.end)
            and (encoding != "utf-8" or old.surface)
            for old, new in zip(marks, counted, strict=True)
        ):
            return counted
    return None


def _moved(text: str, mark: Mark) -> Mark:
    """Move a mark to where its text is, or shorten one that ends one character past the post."""
    start, end, surface = mark.start, mark.end, mark.surface
    if not surface:
        if 0 <= start < len(text) == end - 1:
            return mark._replace(end=len(text))
        raise LabelError(f"the span {start}-{end} is no stretch of a text of {len(text)} characters: fix its offsets")
    if not (start >= 0 and text.startswith(surface, start)):
        if text.count(surface) != 1:
            raise LabelError(f"the text at {start}-{end} is not {surface[:40]!r}: fix the span's offsets")
        start = text.index(surface)
    return mark._replace(start=start, end=start + len(surface))


def _flattened(text: str, spans: list[Span], repairs: Repairs) -> tuple[Span, ...]:
    """Remove the overlaps from spans that come in order, longest first."""
    flat: list[Span] = []
    for span in spans:
        if not flat or span.start >= (last := flat[-1]).end:
            flat.append(span)
        elif span.end <= last.end and (span.start, span.end) != (last.start, last.end):
            repairs["spans inside longer ones dropped"] += 1
        elif span.type == last.type:
            repairs["overlapping spans of one type joined"] += 1
            flat[-1] = last._replace(end=span.end)
        else:
            raise LabelError(f"{_quoted(text, last)} overlaps {_quoted(text, span)}: keep one of them")
    return tuple(flat)


def _quoted(text: str, span: Span | Mark) -> str:
    return f"{text[span.start : span.end][:40]!r} as {span.type!r}"
