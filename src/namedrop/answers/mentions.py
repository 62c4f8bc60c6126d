"""Results as columns of numbers, from which any count is quick. Texts stay on disk."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from namedrop.answers.results import Deletion
from namedrop.catalog.candidate import MATCHES
from namedrop.catalog.identity import folded_names, is_public_id, linked
from namedrop.output.records import to_json
from namedrop.posts.filters import is_repost
from namedrop.result import Entity, Result
from namedrop.text.fold import fold, fold_words
from namedrop.text.span import PATTERN_TYPES

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

UNDATED = np.iinfo(np.int64).min
NOBODY = -1

_MATCH_NUMBERS = {match: number for number, match in enumerate(MATCHES)}
_SMALL_WORDS = frozenset("the and for with from los las del les der die das".split())


class Name(NamedTuple):
    """What is counted: a catalog entry, or an open entity in all its spellings."""

    name: str
    type: str
    id: str | None = None
    year: int | None = None

    @property
    def tier(self) -> int:
        """Entries are listed first, then other names, and last the dates, links and their like."""
        return 0 if self.id is not None else 2 if self.type in PATTERN_TYPES else 1


@dataclass(frozen=True)
class Mentions:
    names: list[Name]
    spellings: list[str]
    repeated: int
    """Records with the id, time, author and text of an earlier one. Their mentions are that post's, and count once."""
    deleted: int

    # For each post:
    times: Numbers
    """Seconds since 1970, or `UNDATED`."""
    authors: Numbers
    reposts: Flags

    # For each mention, in order of post:
    post: Numbers
    name: Numbers
    spelling: Numbers
    start: Numbers
    end: Numbers
    match: Numbers
    """A place in `MATCHES`, or -1."""
    shared: Flags
    """Whether other entries have the name too."""
    score: NDArray[np.float64]
    place: Numbers
    """Where its post starts in `texts`."""

    texts: IO[bytes] | None

    def quote(self, mention: int) -> list[Any]:
        """The id, author and text of its post."""
        assert self.texts is not None
        self.texts.seek(self.place[mention])
        quoted: list[Any] = orjson.loads(self.texts.readline())
        return quoted


def gather(results: Iterable[Result | Deletion], texts: IO[bytes] | None = None) -> Mentions:
    """Posts can be quoted later if there is a file to keep their `texts` in."""
    posts, mentions, scores, gone = array("q"), array("i"), array("d"), array("q")
    authors: dict[str | None, int] = {None: NOBODY}
    spellings = _Spellings()
    count = written = 0
    for result in results:
        if isinstance(result, Deletion):
            gone.append(hash(result.id))
            continue
        text, post_id, created_at, _, author, *_ = result.post
        time = UNDATED if created_at is None else int(created_at.timestamp())
        identity = count if post_id is None else hash((post_id, time, author, text))
        who = authors.setdefault(author, len(authors) - 1)
        posts.extend((time, who, is_repost(result.post), written, hash(post_id), identity))
        for entity in result.entities:
            match = _MATCH_NUMBERS.get(entity.match or "", -1)
            mentions.extend(
                (count, spellings.number(entity), entity.start, entity.end, match, bool(entity.alternatives))
            )
            scores.append(entity.score)
        if texts is not None and result.entities:
            written += texts.write(to_json((post_id, author, text)) + b"\n")
        count += 1

    times, who_wrote, reposts, places, ids, identities = np.frombuffer(posts, np.int64).reshape(-1, 6).T
    _, firsts, which = np.unique(identities, return_index=True, return_inverse=True)
    original = firsts[which]
    kept = (original == np.arange(count)) & ~np.isin(ids, np.frombuffer(gone, np.int64))
    record, spelling, start, end, matches, shared = np.frombuffer(mentions, np.int32).reshape(-1, 6).T
    spelling = spellings.join_edited_entries()[spelling]
    order = np.lexsort((spelling, start, original[record]))
    is_new = np.diff(np.stack([original[record[order]], start[order], spelling[order]]), prepend=-1).any(0)
    order = order[is_new & kept[original[record[order]]]]
    record, spelling, start, end, matches = (
        column[order].astype(np.int64) for column in (record, spelling, start, end, matches)
    )
    name, names = spellings.names(spelling)
    return Mentions(
        names, spellings.texts, count - len(firsts), len(firsts) - int(kept.sum()),
        times[kept], who_wrote[kept], reposts[kept] > 0,
        (kept.cumsum() - 1)[original[record]], name, spelling, start, end, matches,
        shared[order] > 0, np.frombuffer(scores)[order], places[record], texts,
    )  # fmt: skip


class _Spellings:
    """Numbers each way in which each name is written."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._name_of = array("q")
        self._names: dict[tuple[Any, ...], int] = {}

    def number(self, entity: Entity) -> int:
        text, kind, entry = entity.text, entity.type, entity.entry
        key = (text, kind) if entry is None else (text, kind, entry.name, entry.id, entry.year)
        number = self._numbers.get(key)
        if number is None:
            number = self._numbers[key] = len(self.texts)
            self.texts.append(text)
            name = (_shared_form(text, kind), kind) if entry is None else (entry.name, kind, entry.id, entry.year)
            self._name_of.append(self._names.setdefault(name, len(self._names)))
        return number

    def join_edited_entries(self) -> NDArray[np.int32]:
        """Makes one name, the last seen, of an entry whose label or year changed. Gives each spelling's new number."""
        keys = list(self._names)
        versions: dict[tuple[str, str], list[int]] = {}
        for name, key in enumerate(keys):
            if len(key) > 2:
                versions.setdefault(key[1:3], []).append(name)
        # Two lists that both count from 1 share ids, so an id of the user's own needs a word or a spelling in common.
        clues = {name: _clues(*keys[name][::2]) for names in versions.values() if len(names) > 1 for name in names}
        if not clues:
            return np.arange(len(self.texts), dtype=np.int32)
        for name, text in zip(self._name_of, self.texts, strict=True):
            if name in clues:
                clues[name] |= folded_names(text)
        groups = (group for names in versions.values() if len(names) > 1 for group in linked(names, clues.__getitem__))
        latest = {name: group[-1] for group in groups for name in group}
        self._name_of = array("q", [latest.get(name, name) for name in self._name_of])
        firsts: dict[tuple[int, str], int] = {}
        spelled = enumerate(zip(self._name_of, self.texts, strict=True))
        return np.array([firsts.setdefault(spelling, number) for number, spelling in spelled], np.int32)

    def names(self, spellings: Numbers) -> tuple[Numbers, list[Name]]:
        """The name of each of these mentions, and those names. An open entity goes by its commonest spelling."""
        name_of = np.frombuffer(self._name_of, np.int64)
        uses = np.bincount(spellings, minlength=len(name_of))
        best: dict[int, tuple[int, str]] = {}
        for name, count, text in zip(self._name_of, uses.tolist(), self.texts, strict=True):
            if count and (name not in best or (-count, text) < best[name]):
                best[name] = -count, text
        keys, used = list(self._names), sorted(best)
        names = [Name(best[name][1], keys[name][1]) if len(keys[name]) == 2 else Name(*keys[name]) for name in used]
        return np.searchsorted(np.array(used, np.int64), name_of[spellings]), names


def _clues(name: str, entry_id: str) -> set[str]:
    if is_public_id(entry_id):
        return {entry_id}
    return folded_names(name) | {word for word in fold_words(name) if len(word) > 2 and word not in _SMALL_WORDS}


def _shared_form(text: str, kind: str) -> str:
    if kind in PATTERN_TYPES:  # "$1.5" is not "$15", and a link's case matters
        return text if kind == "URL" else text.casefold()
    return (fold(text) or text) + text[len(text.rstrip("+#")) :]  # "C++" is not "C#"
