"""Correct results by the judgements of a review."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from namedrop.catalog.entry import Entry
from namedrop.catalog.kinds import model_kind
from namedrop.errors import NamedropError
from namedrop.labels.example import Example, Link
from namedrop.labels.read import read_labels
from namedrop.labels.skipped import skipped_spans
from namedrop.reports.intervals import ACCEPTED, REJECTED, SKIPPED, UNJUDGED
from namedrop.results.read import Deletion
from namedrop.results.result import Entity, Result
from namedrop.text.fold import fold
from namedrop.text.span import overlap

_Place = tuple[int, int, str]
"""A start, an end, and an open type or a kind."""


class Scored(NamedTuple):
    """A catalog mention or a near miss, with the model's score."""

    entity: Entity
    missed: bool
    position: int
    """Its place among the entities of the results, or among their near misses, which decides when a sample draws it."""
    verdict: int = UNJUDGED


class Reviewed(NamedTuple):
    """A corrected result, and the candidates that it had before."""

    result: Result
    candidates: list[Scored]
    is_judged: bool = False


class Corrections:
    """Applies a review's labels to results.

    A judgement applies to every post with the same text. The totals are complete only when `correct` has finished.
    """

    def __init__(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        self._examples: dict[str, list[Example]] = {}
        paths = list(paths)
        self._skipped = skipped_spans(paths)
        for example in read_labels(*paths):
            self._examples.setdefault(example.text, []).append(example)
        self.posts = self.removed = self.added = 0

    def summary(self) -> dict[str, object]:
        """Return the numbers of judged posts, removed mentions and added mentions."""
        return {"posts": self.posts, "removed": self.removed, "added": self.added}

    def correct(self, results: Iterable[Result | Deletion]) -> Iterator[Reviewed | Deletion]:
        """Apply the labels. Judged posts come last, so that an added span can take the entry that it has elsewhere."""
        entries: dict[tuple[str, str], Entry] = {}
        judged = []
        accepted = missed = 0
        for result in results:
            if isinstance(result, Deletion):
                yield result
                continue
            candidates = [Scored(each, False, at) for at, each in enumerate(result.entities, accepted) if each.entry]
            for entity, *_ in candidates:
                assert entity.entry
                entries.setdefault((entity.text, entity.type), entity.entry)
            candidates += [Scored(each, True, at) for at, each in enumerate(result.near_misses, missed)]
            accepted, missed = accepted + len(result.entities), missed + len(result.near_misses)
            if result.text in self._examples or result.text in self._skipped:
                judged.append((result, candidates))
            else:
                yield Reviewed(result, candidates)
        known = _KnownEntries(entries)
        yield from (self._reviewed(result, candidates, known) for result, candidates in judged)

    def _reviewed(self, result: Result, candidates: list[Scored], known: "_KnownEntries") -> Reviewed:
        """Correct one judged result, and give each of its candidates a verdict."""
        entities = result.entities
        examples = self._examples.get(result.text, [])
        for example in examples:
            entities = _corrected(entities, result.near_misses, example, known)
        before, after = (set(map(_counted_as, each)) for each in (result.entities, entities))
        self.posts += bool(examples)
        self.removed += len(before - after)
        self.added += len(after - before)
        asked = {(each.start, each.end, each.kind) for example in examples for each in example.judgements}

        def verdict(entity: Entity) -> int:
            if _place(entity) in asked:
                return ACCEPTED if _counted_as(entity) in after else REJECTED
            return (
                SKIPPED if (entity.start, entity.end, entity.type) in self._skipped.get(result.text, ()) else UNJUDGED
            )

        missed = tuple(each for each in result.near_misses if _counted_as(each) not in after)
        candidates = [each._replace(verdict=verdict(each.entity)) for each in candidates]
        return Reviewed(Result(result.post, entities, None, missed), candidates, is_judged=True)


class _KnownEntries:
    """The entries that the results mention."""

    def __init__(self, by_spelling_and_type: dict[tuple[str, str], Entry]) -> None:
        entries = by_spelling_and_type.values()
        self._by_id = {(entry.id, entry.name, entry.type): entry for entry in entries}
        self._by_name = {(fold(text), model_kind(kind)): entry for (text, kind), entry in by_spelling_and_type.items()}
        self._by_name |= {(fold(entry.name), model_kind(entry.type)): entry for entry in entries}

    def spelled(self, text: str, kind: str) -> Entry | None:
        """Return the entry of this kind that has this name, or that the results mention with this spelling."""
        return self._by_name.get((fold(text), kind))

    def linked(self, link: Link) -> Entry | None:
        """Return the entry that a label names. One with no id is a name that the catalog lacks."""
        try:
            entry = Entry(link.entry["name"], link.entry["id"], link.type, year=link.entry.get("year"))
        except (KeyError, NamedropError):
            return None
        return self._by_id.get((entry.id, entry.name, entry.type), entry)


def _corrected(
    entities: tuple[Entity, ...], near_misses: tuple[Entity, ...], example: Example, known: _KnownEntries
) -> tuple[Entity, ...]:
    """Apply one post's labels. A verdict is for one type: "Dune" may be wrong as a book but right as a film."""
    verdicts = {(start, end, kind): False for start, end, kind, _ in example.rejected}
    verdicts |= {(start, end, kind): True for start, end, kind, _ in example.spans}
    mentions = {(each.start, each.end, each.kind): each.accepted for each in example.judgements}
    verdicts |= mentions
    found = {_place(each): each for each in entities}
    missed = {_place(each): each for each in near_misses}
    links = {(link.start, link.end, model_kind(link.type)): link for link in example.links}
    # A film is also a WORK, and both may be accepted. The film says more, so it is the one that counts.
    accepted = sorted(filter(verdicts.get, verdicts), key=lambda place: (place not in mentions, place not in found))
    kept: list[Entity] = []
    for place in (*accepted, *(place for place in found if place not in verdicts)):
        if any(_overlap(each, place) for each in kept):
            continue
        entity, link = found.get(place) or missed.get(place), links.get(place)
        if entity is None or (link and link.added and known.linked(link) != entity.entry):
            entity = _added(example.text, place, link, found, known)
        kept.append(entity._replace(score=1.0) if place in verdicts else entity)
    return tuple(sorted(kept, key=lambda entity: entity.start))


def _added(text: str, place: _Place, link: Link | None, found: dict[_Place, Entity], known: _KnownEntries) -> Entity:
    """Make the entity for a span that the results lack, or that they have under another entry."""
    start, end, kind = place
    linked = known.linked(link) if link else None
    if link and link.added:
        entry = linked
    else:  # nobody picked an entry
        under = (each.entry for (*_, its_kind), each in found.items() if its_kind == kind and _overlap(each, place))
        entry = known.spelled(text[start:end], kind) or linked or next(under, None)
    stated_type = link.type if link else kind
    return Entity(start, end, text[start:end], entry.type if entry else stated_type, 1.0, None, entry)


def _place(entity: Entity) -> _Place:
    return entity.start, entity.end, model_kind(entity.type) if entity.entry else entity.type


def _overlap(entity: Entity, place: _Place) -> bool:
    start, end, _ = place
    return overlap(entity.start, entity.end, start, end)


def _counted_as(entity: Entity) -> tuple[object, ...]:
    """Return the fields that decide where an entity is counted."""
    return entity.start, entity.end, entity.type, entity.entry.id if entity.entry else None
