"""Correct results by the judgements of a review."""

import os
from collections.abc import Iterable, Iterator

from namedrop.answers.results import Deletion
from namedrop.catalog.entry import Entry
from namedrop.catalog.kinds import model_kind
from namedrop.labels.example import Example
from namedrop.labels.read import read_labels
from namedrop.result import Entity, Result
from namedrop.text.fold import fold

_Named = dict[tuple[str, str], Entry]
"""By folded spelling and kind."""


class Review:
    """A judgement holds for every post with the same text. The tallies are complete once `correct` has ended."""

    def __init__(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        self._examples: dict[str, list[Example]] = {}
        for example in read_labels(*paths):
            self._examples.setdefault(example.text, []).append(example)
        self.posts = self.removed = self.added = 0

    def summary(self) -> dict[str, object]:
        return {"posts": self.posts, "removed": self.removed, "added": self.added}

    def correct(self, results: Iterable[Result | Deletion]) -> Iterator[Result | Deletion]:
        """Reviewed posts come last, so that an added span can take the entry that its spelling has elsewhere."""
        entries: dict[tuple[str, str], Entry] = {}
        reviewed = []
        for result in results:
            if isinstance(result, Result):
                for entity in result.entities:
                    if entity.entry:
                        entries.setdefault((entity.text, entity.type), entity.entry)
                if result.text in self._examples:
                    reviewed.append(result)
                    continue
            yield result
        named = {(fold(text), model_kind(kind)): entry for (text, kind), entry in entries.items()}
        named |= {(fold(entry.name), model_kind(entry.type)): entry for entry in entries.values()}
        for result in reviewed:
            entities = result.entities
            for example in self._examples[result.text]:
                entities = _corrected(entities, example, named)
            before, after = ({entity[:4] for entity in each} for each in (result.entities, entities))
            self.posts += 1
            self.removed += len(before - after)
            self.added += len(after - before)
            yield Result(result.post, entities)


def _corrected(entities: tuple[Entity, ...], example: Example, named: _Named) -> tuple[Entity, ...]:
    """A verdict is on a stretch as one type or kind: that "Dune" is no book says nothing about the film."""
    verdicts = {(start, end, kind): False for start, end, kind, _ in example.rejected}
    verdicts |= {(start, end, kind): True for start, end, kind, _ in example.spans}
    verdicts |= {(start, end, kind): accepted for start, end, kind, accepted, _ in example.judgements}
    found = {(*each[:2], model_kind(each.type) if each.entry else each.type): each for each in entities}
    kept: list[Entity] = []
    accepted = sorted((key for key, verdict in verdicts.items() if verdict), key=lambda key: key not in found)
    for key in (*accepted, *(key for key in found if key not in verdicts)):
        start, end, kind = key
        if any(each.start < end and start < each.end for each in kept):
            continue
        if key in found:
            kept.append(found[key]._replace(score=1.0) if key in verdicts else found[key])
        else:
            entry = named.get((fold(text := example.text[start:end]), kind))
            kept.append(Entity(start, end, text, entry.type if entry else kind, 1.0, None, entry))
    return tuple(sorted(kept, key=lambda entity: entity.start))
