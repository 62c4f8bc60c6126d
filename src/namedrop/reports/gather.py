"""Read results once, into the columns of `Mentions`."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from namedrop.catalog.candidate import MATCHES
from namedrop.catalog.identity import folded_names, is_public_id, linked
from namedrop.posts.filters import is_repost
from namedrop.reports.corrections import Reviewed
from namedrop.reports.forms import SIGNS
from namedrop.reports.intervals import draws
from namedrop.reports.mentions import NOBODY, UNDATED, Audit, Flags, Mentions, Name, Numbers
from namedrop.reports.user_columns import UserColumns
from namedrop.results.json_lines import to_json
from namedrop.results.read import Deletion
from namedrop.results.result import Entity, Result
from namedrop.text.fold import fold, fold_words
from namedrop.text.span import PATTERN_TYPES

_MATCH_NUMBERS: dict[str | None, int] = {match: number for number, match in enumerate(MATCHES)}
_HANDLE = re.compile(r"(?<!\w)@([A-Za-z0-9_]+)(?![\w@])")
_SMALL_WORDS = frozenset("the and for with from los las del les der die das".split())

# The widths of the rows that are collected in flat arrays.
_NUMBERS_PER_POST, _NUMBERS_PER_SPAN, _NUMBERS_PER_VERDICT = 6, 6, 3


def gather(
    results: Iterable[Result | Reviewed | Deletion],
    texts: IO[bytes] | None = None,
    *,
    columns: UserColumns | None = None,
    handles: bool = False,
) -> Mentions:
    """Turn results into columns, with a name for each entry and for each spelling of an open entity.

    Args:
        results: They are read once.
        texts: A file in which to keep the posts, so that they can be quoted.
        columns: Collects the user's own columns.
        handles: Also take the handles that were not tagged, as mentions with no type, which grouping may join.
    """
    columns = columns or UserColumns()
    posts, deleted_ids, verdicts = array("q"), array("q"), array("q")
    authors: dict[str | None, int] = {None: NOBODY}
    spellings = _Spellings()
    found, missed, audited = _Spans(spellings), _Spans(spellings), _Spans(spellings)
    count = written = 0
    has_audit = False
    for result in results:
        wants_handles = handles
        if not isinstance(result, Result):
            if isinstance(result, Deletion):
                deleted_ids.append(hash(result.id))
                continue
            # Candidates are known by their entry alone, since pseudonyms may have changed the text.
            audited.add(count, "", [each.entity for each in result.candidates])
            verdicts.extend(number for _, *numbers in result.candidates for number in numbers)
            has_audit = True
            wants_handles = handles and not result.is_judged
            result = result.result
        post, entities = result.post, result.entities
        text, post_id, created_at, _, author, _, _ = post
        time = UNDATED if created_at is None else int(created_at.timestamp())
        identity = count if post_id is None else hash((post_id, time, author, text))
        author_number = authors.setdefault(author, len(authors) - 1)
        posts.fromlist([time, author_number, is_repost(post), written, hash(post_id), identity])
        if columns.names:
            columns.add(post)
        if wants_handles and "@" in text:
            entities += _untagged_handles(text, entities)
        if entities:
            found.add(count, text, entities)
        if result.near_misses:
            missed.add(count, text, result.near_misses)
        if texts is not None and (entities or result.near_misses):
            written += texts.write(to_json((post_id, author, text)) + b"\n")
        count += 1
    columns.check()

    post_columns = np.frombuffer(posts, np.int64).reshape(-1, _NUMBERS_PER_POST).T
    times, author_numbers, reposts, places, ids, identities = post_columns
    _, firsts, which = np.unique(identities, return_index=True, return_inverse=True)
    original = firsts[which]
    kept = (original == np.arange(count)) & ~np.isin(ids, np.frombuffer(deleted_ids, np.int64))
    renumbered = spellings.join_edited_entries()
    tables = [spans.columns(original, kept, places, renumbered) for spans in (found, missed, audited)]
    name_of, names = spellings.names(np.concatenate([table["spelling"] for table, _ in tables]))
    (mentions, _), (near_misses, _), (candidates, order) = tables
    for table, _ in tables:
        table["name"] = name_of[table["spelling"]]
    gathered = Mentions(
        names=names,
        spellings=spellings.texts,
        listed=np.zeros(0, np.int64),
        columns=columns,
        repeated=count - len(firsts),
        deleted=len(firsts) - int(kept.sum()),
        times=times[kept],
        authors=author_numbers[kept],
        reposts=reposts[kept] > 0,
        segments=np.frombuffer(columns.segment_of, np.int64)[kept] if columns.names else np.zeros(kept.sum(), np.int64),
        weights=np.frombuffer(columns.weights)[kept] if columns.weight else None,
        texts=texts,
        **mentions,
    )
    verdict_rows = np.frombuffer(verdicts, np.int64).reshape(-1, _NUMBERS_PER_VERDICT)
    audit = _audit(candidates, verdict_rows[order]) if has_audit else None
    return replace(gathered, near_misses=replace(gathered, **near_misses), audit=audit)


def _untagged_handles(text: str, entities: tuple[Entity, ...]) -> tuple[Entity, ...]:
    """Return the handles that no entity overlaps, as entities with no type."""
    ends = [entity.end for entity in entities]
    return tuple(
        Entity(*found.span(1), found[1], "", 1.0)
        for found in _HANDLE.finditer(text)
        if (after := bisect_right(ends, found.start(1))) == len(ends) or entities[after].start >= found.end()
    )


def _audit(candidates: dict[str, Any], verdicts: Numbers) -> Audit:
    """Put the candidates and their verdicts in the order of the review's random sample."""
    missed, position, verdict = verdicts.T
    size = int(position.max(initial=0)) + 1
    drawn = np.where(missed, draws(size, near_misses=True)[position], draws(size, near_misses=False)[position])
    order = np.argsort(drawn, kind="stable")
    return Audit(candidates["post"][order], candidates["name"][order], missed[order] > 0, verdict[order])


class _Spans:
    """Collects a few numbers for each span."""

    def __init__(self, spellings: "_Spellings") -> None:
        self._spellings = spellings
        self._numbers, self._scores = array("i"), array("d")

    def add(self, record: int, text: str, entities: Iterable[Entity]) -> None:
        """Add the entities of the record with this number."""
        known = self._spellings.numbers
        for start, end, written, kind, score, match, entry, alternatives in entities:
            if start and text and text[start - 1] in SIGNS:
                written = text[start - 1] + written
            key = (written, kind) if entry is None else (written, kind, entry.name, entry.id, entry.year)
            if (spelling := known.get(key)) is None:
                spelling = self._spellings.add(key)
            self._numbers.fromlist([record, spelling, start, end, _MATCH_NUMBERS.get(match, -1), bool(alternatives)])
            self._scores.append(score)

    def columns(
        self, original: Numbers, kept: Flags, places: Numbers, renumbered: NDArray[np.int32]
    ) -> tuple[dict[str, Any], Numbers]:
        """Return the columns in order of post, without duplicates, and each row's index among the added spans.

        Args:
            original: For each record, the first record of the same post.
            kept: For each record, whether it is neither a duplicate nor deleted.
            places: For each record, where its post starts in the file of texts.
            renumbered: The new number of each spelling.
        """
        rows = np.frombuffer(self._numbers, np.int32).reshape(-1, _NUMBERS_PER_SPAN)
        record, spelling, start, end, matches, shared = rows.T
        spelling = renumbered[spelling]
        order = np.lexsort((spelling, start, original[record]))
        is_new = np.diff(np.stack([original[record[order]], start[order], spelling[order]]), prepend=-1).any(0)
        order = order[is_new & kept[original[record[order]]]]
        numbers = {"spelling": spelling, "start": start, "end": end, "match": matches}
        columns: dict[str, Any] = {name: column[order].astype(np.int64) for name, column in numbers.items()}
        columns["post"], columns["place"] = (kept.cumsum() - 1)[original[record[order]]], places[record[order]]
        columns["shared"], columns["score"] = shared[order] > 0, np.frombuffer(self._scores)[order]
        return columns, order


class _Spellings:
    """Numbers each way in which each name is written."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.numbers: dict[tuple[Any, ...], int] = {}
        """By text and type, and for a catalog mention by its entry's name, id and year too."""
        self._name_of = array("q")
        self._names: dict[tuple[Any, ...], int] = {}
        """By form and type for an open entity, and by name, type, id and year for an entry."""

    def add(self, key: tuple[Any, ...]) -> int:
        """Number a new spelling."""
        text, kind, *entry = key
        name = (entry[0], kind, *entry[1:]) if entry else (_shared_form(_unsigned(text), kind), kind)
        self._name_of.append(self._names.setdefault(name, len(self._names)))
        self.texts.append(text)
        return self.numbers.setdefault(key, len(self.numbers))

    def join_edited_entries(self) -> NDArray[np.int32]:
        """Merge the versions of an entry whose name or year changed, keeping the last one seen.

        Return each spelling's new number.
        """
        keys = list(self._names)
        versions: dict[tuple[str, str], list[int]] = {}
        for name, (_, kind, *id_and_year) in enumerate(keys):
            if id_and_year:
                entry_id, _ = id_and_year
                versions.setdefault((kind, entry_id), []).append(name)
        edited = [names for names in versions.values() if len(names) > 1]
        # Two lists that both count from 1 share ids, so an id of the user's own needs a word or a spelling in common.
        clues = {name: _clues(Name(*keys[name])) for names in edited for name in names}
        if not clues:
            return np.arange(len(self.texts), dtype=np.int32)
        for name, text in zip(self._name_of, self.texts, strict=True):
            if name in clues:
                clues[name] |= folded_names(text)
        groups = (group for names in edited for group in linked(names, clues.__getitem__))
        latest = {name: group[-1] for group in groups for name in group}
        self._name_of = array("q", [latest.get(name, name) for name in self._name_of])
        firsts: dict[tuple[int, str], int] = {}
        spelled = enumerate(zip(self._name_of, self.texts, strict=True))
        return np.array([firsts.setdefault(spelling, number) for number, spelling in spelled], np.int32)

    def names(self, spellings: Numbers) -> tuple[Numbers, list[Name]]:
        """Return each spelling's name, and the names in use. An open entity is named by its most common text."""
        name_of = np.frombuffer(self._name_of, np.int64)
        uses: dict[tuple[int, str], int] = {}
        counts = np.bincount(spellings, minlength=len(name_of)).tolist()
        for name, count, text in zip(self._name_of, counts, map(_unsigned, self.texts), strict=True):
            if count:
                uses[name, text] = uses.get((name, text), 0) + count
        best: dict[int, tuple[int, str]] = {}
        for (name, text), count in uses.items():
            best[name] = min(best.get(name, (0, "")), (-count, text))
        keys, used = list(self._names), sorted(best)
        names = [Name(best[name][1], keys[name][1]) if len(keys[name]) == 2 else Name(*keys[name]) for name in used]
        return np.searchsorted(np.array(used, np.int64), name_of), names


def _unsigned(text: str) -> str:
    return text[1:] if len(text) > 1 and text[0] in SIGNS else text


def _clues(entry: Name) -> set[str]:
    """Return the keys that two versions of one entry are likely to share."""
    if entry.id and is_public_id(entry.id):
        return {entry.id}
    words = {word for word in fold_words(entry.name) if len(word) > 2 and word not in _SMALL_WORDS}
    return folded_names(entry.name) | words


def _shared_form(text: str, kind: str) -> str:
    """Return the key under which the spellings of an open entity count as one name."""
    if kind in PATTERN_TYPES:  # "$1.5" is not "$15", and a link's case matters
        return text if kind == "URL" else text.casefold()
    return (fold(text) or text) + text[len(text.rstrip("+#")) :]  # "C++" is not "C#"
