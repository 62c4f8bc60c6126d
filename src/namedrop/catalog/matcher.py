"""Turn index hits into candidates."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from string import digits

import numpy as np

from namedrop.catalog.candidate import MATCHES, Candidate
from namedrop.catalog.entry import Entry
from namedrop.catalog.index import Index
from namedrop.catalog.kinds import KINDS
from namedrop.catalog.search import search
from namedrop.catalog.sequels import with_sequels
from namedrop.catalog.spellings import ABBREVIATION, ALIAS, ARTICLES, FULL, MAIN, SEQUEL, SUB, TYPO
from namedrop.catalog.stream import Stream
from namedrop.text.affixes import is_stem
from namedrop.text.common import EVERYDAY, rank
from namedrop.text.fold import fold, fold_words
from namedrop.text.hashtags import is_segment
from namedrop.text.tokens import Tokens, is_handle, is_hashtag, is_link

SMALL_CATALOG = 5_000
"""In a larger one, most runs of three letters are the initials of something, and most phrases are a title."""

_BY_CLOSENESS = (FULL, ALIAS, SEQUEL, MAIN, SUB, ABBREVIATION, TYPO)
_CLOSENESS = np.argsort(_BY_CLOSENESS)
_MATCH_BY_CLOSENESS = [MATCHES[match] for match in _BY_CLOSENESS]
_NEGATION = re.compile(r"['’][tT]\b")


class Matcher:
    """A catalog as it stood at one moment. Rows count through its indexes in order."""

    def __init__(self, indexes: Sequence[Index], removed: frozenset[int]) -> None:
        self.indexes = tuple(indexes)
        self.removed = removed
        self.first_rows = list(accumulate(map(len, indexes), initial=0))
        self.size = self.first_rows[-1] - len(removed)
        self.is_large = self.size > SMALL_CATALOG
        self.entry = lru_cache(maxsize=1 << 14)(self._entry)

    def _entry(self, row: int) -> Entry:
        number = bisect_right(self.first_rows, row) - 1
        return self.indexes[number].entry(row - self.first_rows[number])

    def rows_of(self, entry_ids: Sequence[str]) -> list[int]:
        """The rows of those of the ids that the catalog has."""
        return [
            first_row + row
            for index, first_row in zip(self.indexes, self.first_rows, strict=False)
            for row in index.rows_of(entry_ids)
            if first_row + row not in self.removed
        ]

    def rows_named(self, name: str) -> list[int]:
        """The entries with this name: as written or, if there are none, in any case or punctuation."""
        key = fold(name)
        rows = [
            first_row + row
            for index, first_row in zip(self.indexes, self.first_rows, strict=False)
            for row in index.rows_with_key(key)
            if first_row + row not in self.removed and fold(self.entry(first_row + row).name) == key
        ]
        return [row for row in rows if self.entry(row).name == name] or rows

    def candidates(self, texts: Sequence[str]) -> dict[int, tuple[Tokens, list[Candidate]]]:
        """For each post that has any, by its position: its tokens, and its candidates in order.

        Candidates may overlap. A stretch has one for each kind that it matches.
        """
        found: dict[int, tuple[Tokens, list[Candidate]]] = {}
        if not self.size:
            return found
        for (post, start, end), hits in groupby(self._hits(texts), itemgetter(0, 1, 2)):
            if post not in found:
                found[post] = Tokens(texts[post]), []
            tokens, candidates = found[post]
            first, stop = tokens.covering(start, end)
            if first < stop and _is_whole(tokens, start, end, first, stop):
                for _, _, _, kind, closeness, rows in hits:
                    candidate = Candidate(start, end, first, stop, _MATCH_BY_CLOSENESS[closeness], KINDS[kind], rows)
                    if self._is_plausible(tokens, candidate):
                        candidates.append(candidate)
        return {
            post: (tokens, with_sequels(tokens, _without_echoes(tokens, candidates)))
            for post, (tokens, candidates) in found.items()
            if candidates
        }

    def _hits(self, texts: Sequence[str]) -> list[tuple[int, int, int, int, int, tuple[int, ...]]]:
        """For each stretch and kind: post, start, end, kind, closeness, and the closest rows."""
        stream = Stream(texts)
        parts = []
        for index, first_row in zip(self.indexes, self.first_rows, strict=False):
            firsts, stops, keys, are_typos = search(stream, index)
            if not len(keys):
                continue
            rows = index.key_rows[keys].astype(np.intp)
            closeness = _CLOSENESS[np.where(are_typos, TYPO, index.key_matches[keys])]
            parts.append(
                np.stack([firsts, stops, index.kinds[rows], closeness, rows + first_row, index.conditional[rows]])
            )
        if not parts:
            return []
        hits = np.concatenate(parts, axis=1)
        if self.removed:
            hits = hits[:, [row not in self.removed for row in hits[4].tolist()]]
        # Inside a word, a stretch of one or two letters is never a name.
        is_whole = stream.opens_word[hits[0]] & stream.opens_word[hits[1]]
        letters = stream.bounds[hits[1]] - stream.bounds[hits[0]]
        wanted = is_whole | (letters > 2)
        is_met = cache(lambda row, post: _meets_conditions(self.entry(row), texts[post]))
        for at in np.flatnonzero(hits[5] & wanted).tolist():
            wanted[at] = is_met(int(hits[4, at]), int(stream.posts[hits[0, at]]))
        hits = hits[:5, wanted]
        if not hits.size:
            return []

        hits = hits[:, np.lexsort(hits[::-1])]
        changes = np.diff(hits, prepend=-1) != 0
        opens = changes[:3].any(0)
        # "The Hobbit" may mean "The Hobbit: ..." even where another entry has just that name.
        closest = ((hits[3] == hits[3, opens][opens.cumsum() - 1]) | (hits[3] == _CLOSENESS[MAIN])) & changes.any(0)
        rows = hits[4, closest].tolist()
        cuts = np.append(np.flatnonzero(opens[closest]), len(rows)).tolist()
        firsts, stops, kinds, closeness = hits[:4, opens]
        columns = (stream.posts[firsts], stream.starts[firsts], stream.ends[stops - 1], kinds, closeness)
        groups = (tuple(rows[start:end]) for start, end in pairwise(cuts))
        return list(zip(*(column.tolist() for column in columns), groups, strict=True))

    def _is_plausible(self, tokens: Tokens, candidate: Candidate) -> bool:
        if candidate.match == "typo":
            return not is_handle(tokens.words[candidate.first])
        if candidate.match != "abbreviation":
            return True
        surface = tokens.text[candidate.start : candidate.end]
        words = fold_words(surface)
        key = "".join(words)
        if key[0].isdigit():
            return len(words) < 3
        if is_hashtag(word := tokens.words[candidate.first]) and not (
            surface.isupper() or word[1:].rstrip(digits) == surface.rstrip(digits)
        ):
            return False
        # "GTA 5" and "L.O.T.R." are initials, and "so be" is not.
        if len(words) > 1 and max(map(len, words)) > 1 and (len(words) > 2 or len(words[0]) < 3 or len(words[1]) > 3):
            return False
        if len(words) == 2 and not (words[1].isdigit() or set(words[1]) <= set("ivx")):
            return False
        is_stylized = not (surface.islower() or surface.isupper() or surface.istitle())  # "GoT" is not "got"
        if rank(words[0] if len(words) == 2 else key) < EVERYDAY and not is_stylized:
            return False
        return not self.is_large or (len(key) > 3 and (len(key) > 4 or is_stylized or surface.isupper()))


def _is_whole(tokens: Tokens, start: int, end: int, first: int, stop: int) -> bool:
    """Whether a stretch is whole words, whole segments of a hashtag, or a word less its particles."""
    words, bounds = tokens.words, tokens.bounds
    word, word_start = words[first], bounds[2 * first]
    if start == word_start and end == bounds[2 * stop - 1] and stop - first == 1:
        return not _NEGATION.match(tokens.text, end)
    if any(map(is_link, words[first:stop])) or word[0] in "'’":
        return False
    if stop - first > 1:
        if any(map(is_handle, words[first:stop])):
            return False
        last, last_start = words[stop - 1], bounds[2 * stop - 2]
        return (start - word_start == is_hashtag(word) or is_stem(word, start - word_start, len(word))) and (
            not _NEGATION.match(tokens.text, end)
            if end - last_start == len(last)
            else is_stem(last, 0, end - last_start)
        )
    if is_handle(word):  # the name before a Bluesky or Mastodon domain counts as whole
        return start == word_start + 1 and word[end - word_start : end - word_start + 1] in ("", ".", "@")
    if is_hashtag(word):
        start, end = start - word_start - 1, end - word_start - 1
        return is_segment(word[1:], start, end) or is_stem(word[1:], start, end)
    return is_stem(word, start - word_start, end - word_start)


def _without_echoes(tokens: Tokens, candidates: list[Candidate]) -> list[Candidate]:
    """Drop what only repeats a better match: "Hobbit" in "The Hobbit", or a typo around the exact name."""
    kept = []
    extra_rows: dict[Candidate, tuple[int, ...]] = {}
    for position, candidate in enumerate(candidates):
        # Candidates come in order of start, and only near ones overlap.
        for other in candidates[max(position - 8, 0) : position + 8]:
            if other.end <= candidate.start or candidate.end <= other.start or other is candidate:
                continue
            if _is_inner_segment(candidate, other):
                break
            if other.match == "typo" != candidate.match or set(other.rows).isdisjoint(candidate.rows):
                continue
            if candidate.match == "typo" != other.match:
                if abs(other.start - candidate.start) + abs(other.end - candidate.end) < 4 or (
                    other.start <= candidate.start and candidate.end <= other.end
                ):
                    break
            elif other.end == candidate.end and fold(tokens.text[other.start : candidate.start]) in ARTICLES:
                extra_rows[other] = candidate.rows  # "the Heat" can still be Heat, beside The Heat
                break
        else:
            kept.append(candidate)
    if extra_rows:
        return [each._replace(rows=tuple(dict.fromkeys(each.rows + extra_rows.get(each, ())))) for each in kept]
    return kept


def _is_inner_segment(candidate: Candidate, other: Candidate) -> bool:
    """As "Steel" is in "#ManOfSteel". The model sees one word there, so context could not choose."""
    return (
        candidate[2:4] == other[2:4]
        and candidate[:2] != other[:2]
        and other.start <= candidate.start
        and candidate.end <= other.end
        and other.match not in ("typo", "abbreviation")
    )


def _meets_conditions(entry: Entry, text: str) -> bool:
    words = _spaced_words(text)
    return (not entry.require or any(_spaced_words(phrase) in words for phrase in entry.require)) and not any(
        _spaced_words(phrase) in words for phrase in entry.exclude
    )


@lru_cache(maxsize=256)
def _spaced_words(text: str) -> str:
    return f" {' '.join(fold_words(' '.join(Tokens(text).words)))} "
