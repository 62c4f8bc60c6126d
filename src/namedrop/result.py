"""What a recognizer returns."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from namedrop.catalog.entry import Entry
from namedrop.posts.post import Post


class Entity(NamedTuple):
    """`text` is the post's `text[start:end]`. A catalog mention has a `match` and an `entry`."""

    start: int
    end: int
    text: str
    type: str
    score: float
    match: str | None = None
    entry: Entry | None = None
    alternatives: tuple[Entry, ...] = ()
    """The other entries with this name, likeliest first."""


class _Outcome(NamedTuple):
    candidate: Entity
    outcome: str
    """`accepted`, `low score`, `overlap` (a better mention took its place) or `in address`."""


class Explanation(_Outcome):
    """A catalog candidate and what became of it, as a pair. It also has the reasons for the candidate's score."""

    reasons_for: tuple[str, ...] = ()
    reasons_against: tuple[str, ...] = ()
    """What raised and what lowered the score, in plain words and strongest first."""

    def with_reasons(self, favouring: tuple[str, ...], against: tuple[str, ...]) -> "Explanation":
        """Return a copy that has these reasons."""
        copy = Explanation(*self)
        copy.reasons_for, copy.reasons_against = favouring, against
        return copy


@dataclass(frozen=True, slots=True)
class Result:
    post: Post
    entities: tuple[Entity, ...]
    """In order, and never overlapping."""
    candidates: tuple[Explanation, ...] | None = None
    """Every catalog candidate, if the recognizer was asked to explain."""

    @property
    def text(self) -> str:
        return self.post.text

    def _repr_html_(self) -> str:
        """How Jupyter shows it. The classes keep MathJax away from "$5 or $10"."""
        from html import escape

        parts, shown = [], 0
        for entity in self.entities:
            entry = entity.entry
            label = f"{entity.type}: {entry.name}" if entry else entity.type
            parts.append(
                f'{escape(self.text[shown : entity.start])}<mark title="score {entity.score:.2f}" style="color:#111;'
                f'background:{"#ffe08a" if entry else "#d5e3ff"};padding:.1em .3em;border-radius:.3em">'
                f'{escape(entity.text)} <bdi style="font-size:.75em;font-weight:600">{escape(label)}</bdi></mark>'
            )
            shown = entity.end
        body = "".join([*parts, escape(self.text[shown:])]).encode(errors="replace").decode()
        return f'<div dir="auto" class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap">{body}</div>'

    def to_dict(self) -> dict[str, Any]:
        """The record that the command writes as a line of JSON."""
        text, post_id, created_at, lang, author, repost, meta = self.post
        record: dict[str, Any] = {"id": post_id, "text": text}
        if created_at is not None:
            record["created_at"] = _in_utc(created_at)
        if lang is not None:
            record["lang"] = lang
        if author is not None:
            record["author"] = author
        if repost is not None:
            record["repost"] = repost
        record["entities"] = [_entity_record(entity) for entity in self.entities]
        if self.candidates is not None:
            record["candidates"] = [_explanation_record(explanation) for explanation in self.candidates]
        if meta:
            record["meta"] = dict(meta)
        return record


def _in_utc(time: datetime) -> str:
    return (time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time).isoformat(timespec="seconds") + "Z"


def _entity_record(entity: Entity) -> dict[str, Any]:
    start, end, text, kind, score, match, entry, alternatives = entity
    record: dict[str, Any] = {"start": start, "end": end, "text": text, "type": kind, "score": score}
    if entry is not None:
        record["match"] = match
        record["entry"] = _entry_record(entry)
        if alternatives:
            record["alternatives"] = [_entry_record(other) | {"type": other.type} for other in alternatives]
    return record


def _explanation_record(explanation: Explanation) -> dict[str, Any]:
    reasons = {"reasons_for": list(explanation.reasons_for), "reasons_against": list(explanation.reasons_against)}
    return _entity_record(explanation.candidate) | {"outcome": explanation.outcome} | reasons


def _entry_record(entry: Entry) -> dict[str, Any]:
    record: dict[str, Any] = {"id": entry.id, "name": entry.name}
    if entry.year is not None:
        record["year"] = entry.year
    if entry.meta:
        record["meta"] = dict(entry.meta)
    return record
