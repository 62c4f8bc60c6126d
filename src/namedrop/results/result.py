"""What a recognizer returns, and the record that stores it. Each part's reader stands beside its writer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from namedrop.catalog.entry import Entry
from namedrop.errors import NamedropError
from namedrop.posts.in_results import ReadTime, post_from_result, post_record
from namedrop.posts.post import Post
from namedrop.tables.columns import cell_text, id_text
from namedrop.tables.dates import time_or_none
from namedrop.tables.record import Unreadable

_BARE, _WITH_META = range(2)
"""Indexes into the list that `_versions` returns."""

_CACHED_ENTRIES = 1 << 17


class Entity(NamedTuple):
    """An open entity or a catalog mention.

    `text` is the post's `text[start:end]`. Only a catalog mention has a `match` and an `entry`.
    """

    start: int
    end: int
    text: str
    type: str
    score: float
    match: str | None = None
    entry: Entry | None = None
    alternatives: tuple[Entry, ...] = ()
    """The other entries with this name, likeliest first."""


_new_entity: Callable[[tuple[Any, ...]], Entity] = partial(tuple.__new__, Entity)
"""Makes an entity from all its fields in order, in half the time of `Entity`."""


class _Outcome(NamedTuple):
    candidate: Entity
    outcome: str
    """`accepted`, `low score`, `overlap` (a better mention took its place) or `in address`."""


class Explanation(_Outcome):
    """A catalog candidate and its outcome, as a pair. It also has the reasons for the candidate's score."""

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
    """Everything that was found in one post.

    Example:
        result = Recognizer().tag("flying to Madrid")
        for entity in result.entities:
            print(entity.text, entity.type, entity.score)
    """

    post: Post
    entities: tuple[Entity, ...]
    """In order, and never overlapping."""
    candidates: tuple[Explanation, ...] | None = None
    """Every catalog candidate, if the recognizer was asked to explain."""
    near_misses: tuple[Entity, ...] = ()
    """Catalog candidates that scored too low to be mentions, but not negligibly. In order, and never overlapping."""

    @property
    def text(self) -> str:
        """The post's text."""
        return self.post.text

    def _repr_html_(self) -> str:
        """Return the HTML that Jupyter shows. The classes stop MathJax from reading "$5 or $10" as a formula."""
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
        """Return the record that the command writes as a line of JSON.

        Example:
            line = json.dumps(result.to_dict())
        """
        record = post_record(self.post)
        record["entities"] = [_entity_record(entity) for entity in self.entities]
        if self.near_misses:
            record["near_misses"] = [_entity_record(entity) for entity in self.near_misses]
        if self.candidates is not None:
            record["candidates"] = [_explanation_record(explanation) for explanation in self.candidates]
        if self.post.meta:
            record["meta"] = dict(self.post.meta)
        return record

    @classmethod
    def from_dict(cls, record: dict[str, Any], *, read_time: ReadTime = time_or_none) -> "Result":
        """Read a record that `to_dict` or the command wrote.

        Args:
            record: One line of JSON Lines, parsed.
            read_time: Parses `created_at`, for a file whose dates a spreadsheet has rewritten.

        Raises:
            NamedropError: If the record is malformed.

        Example:
            result = Result.from_dict(json.loads(line))
        """
        try:
            post = post_from_result(record, read_time)
        except Unreadable as error:
            raise NamedropError(str(error)) from error
        text, missed, explained = post.text, record.get("near_misses"), record.get("candidates")
        try:
            return cls(
                post,
                _read_in_order(record["entities"], text),
                None if explained is None else tuple([_read_explanation(each, text) for each in explained]),
                _read_in_order(missed, text) if missed else (),
            )
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError, NamedropError) as error:
            raise NamedropError("an entity is malformed, out of order or outside the text") from error


def _entity_record(entity: Entity) -> dict[str, Any]:
    start, end, text, kind, score, match, entry, alternatives = entity
    record: dict[str, Any] = {"start": start, "end": end, "text": text, "type": kind, "score": score}
    if entry is not None:
        record["match"] = match
        record["entry"] = _entry_record(entry)
        if alternatives:
            record["alternatives"] = [_entry_record(other) | {"type": other.type} for other in alternatives]
    return record


def _read_entity(record: dict[str, Any], text: str) -> Entity:
    start, end, kind, score = record["start"], record["end"], record["type"], float(record.get("score", 1))
    if not (0 <= start < end <= len(text) and 0 <= score <= 1 and type(kind) is str):
        raise ValueError
    if (named := record.get("entry")) is None:
        return _new_entity((start, end, text[start:end], kind, score, None, None, ()))
    others = record.get("alternatives")
    alternatives = tuple([_read_entry(other, other.get("type", kind)) for other in others]) if others else ()
    match = cell_text(record.get("match"))
    return _new_entity((start, end, text[start:end], kind, score, match, _read_entry(named, kind), alternatives))


def _read_in_order(records: list[dict[str, Any]], text: str) -> tuple[Entity, ...]:
    """Read entities, and raise `ValueError` if they overlap or are out of order."""
    entities, done = [], 0
    for record in records:
        entities.append(entity := _read_entity(record, text))
        if entity.start < done:
            raise ValueError
        done = entity.end
    return tuple(entities)


def _explanation_record(explanation: Explanation) -> dict[str, Any]:
    reasons = {"reasons_for": list(explanation.reasons_for), "reasons_against": list(explanation.reasons_against)}
    return _entity_record(explanation.candidate) | {"outcome": explanation.outcome} | reasons


def _read_explanation(record: dict[str, Any], text: str) -> Explanation:
    explanation = Explanation(_read_entity(record, text), record["outcome"])
    return explanation.with_reasons(tuple(record.get("reasons_for", ())), tuple(record.get("reasons_against", ())))


def _entry_record(entry: Entry) -> dict[str, Any]:
    record: dict[str, Any] = {"id": entry.id, "name": entry.name}
    if entry.year is not None:
        record["year"] = entry.year
    if entry.meta:
        record["meta"] = dict(entry.meta)
    return record


def _read_entry(record: dict[str, Any], kind: str) -> Entry:
    versions = _versions(record["name"], record.get("id"), kind, record.get("year"))
    if not (meta := record.get("meta")):
        return versions[_BARE]
    if versions[_WITH_META].meta != meta:
        versions[_WITH_META] = replace(versions[_BARE], meta=meta)
    return versions[_WITH_META]


@lru_cache(maxsize=_CACHED_ENTRIES)
def _versions(name: str, entry_id: Any, kind: str, year: Any) -> list[Entry]:
    """Cache two versions of an entry: one without `meta`, and one with the `meta` that was last read.

    Making an entry for each mention is slow.
    """
    return [Entry(name, id_text(entry_id), kind, year=int(year) if year else None)] * 2
