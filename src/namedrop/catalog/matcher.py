"""Turn index hits into candidates."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from operator import attrgetter
from typing import Any

from namedrop.catalog import boundaries
from namedrop.catalog.candidate import Candidate, Change, Form, match_of
from namedrop.catalog.conditions import always_counts, meets_conditions
from namedrop.catalog.entry import Entry
from namedrop.catalog.hits import Hit, KeyHit, find_hits
from namedrop.catalog.index import SMALL_CATALOG, Index
from namedrop.catalog.keys import Sign
from namedrop.catalog.kinds import KINDS
from namedrop.catalog.overlaps import with_parts_joined, without_repeats
from namedrop.catalog.profile import Profile
from namedrop.catalog.sequels import with_sequels
from namedrop.text.common import is_common
from namedrop.text.fold import fold
from namedrop.text.tokens import Tokens, is_handle

_FORMS, _CHANGES = list(Form), list(Change)
_SHORTEST_WITH_ENDING = 4


class Matcher:
    """A catalog as it stood at one moment. Rows and keys count through its indexes in order."""

    def __init__(self, indexes: Sequence[Index], removed: frozenset[int]) -> None:
        self.size = sum(map(len, indexes)) - len(removed)
        self.is_large = self.size > SMALL_CATALOG
        if not self.is_large and any(len(index) > SMALL_CATALOG for index in indexes):
            # It has shrunk to a small catalog, and a large index has no loose keys.
            entries = (entry for index in indexes for entry in index.entries())
            indexes = [Index.build(entry for row, entry in enumerate(entries) if row not in removed)]
            removed = frozenset()
        self.indexes = tuple(indexes)
        self.removed = removed
        self.first_rows = list(accumulate(map(len, indexes), initial=0))
        self._first_keys = list(accumulate((len(index.key_rows) for index in indexes), initial=0))
        self.entry = lru_cache(maxsize=1 << 14)(self._entry)
        self.profile = lru_cache(maxsize=1 << 13)(lambda row: Profile(self.entry(row)))
        self.key = lru_cache(maxsize=1 << 14)(self._read_key)

    def __reduce__(self) -> tuple[Any, ...]:
        return Matcher, (self.indexes, self.removed)

    def _entry(self, row: int) -> Entry:
        number = bisect_right(self.first_rows, row) - 1
        return self.indexes[number].entry(row - self.first_rows[number])

    def _read_key(self, key: int) -> str:
        number = bisect_right(self._first_keys, key) - 1
        return self.indexes[number].key(key - self._first_keys[number])

    def rows_of(self, entry_ids: Sequence[str]) -> list[int]:
        """Return the rows of the entries that have one of these ids."""
        return [
            first_row + row
            for index, first_row in zip(self.indexes, self.first_rows, strict=False)
            for row in index.rows_of(entry_ids)
            if first_row + row not in self.removed
        ]

    def rows_named(self, name: str) -> list[int]:
        """Return the rows with this name: as written or, if there are none, in any case or punctuation."""
        key = fold(name)
        rows = [
            first_row + row
            for index, first_row in zip(self.indexes, self.first_rows, strict=False)
            for row in index.rows_with_key(key)
            if first_row + row not in self.removed and fold(self.entry(first_row + row).name) == key
        ]
        return [row for row in rows if self.entry(row).name == name] or rows

    def candidates(self, texts: Sequence[str]) -> dict[int, tuple[Tokens, list[Candidate]]]:
        """Return, for each post that has any and by its position, its tokens and its candidates in order.

        Candidates may overlap. A stretch has one for each kind that it matches.
        """
        found: dict[int, tuple[Tokens, list[Candidate]]] = {}
        if not self.size:
            return found
        rules = _UserRules(self, texts)
        for post, hits in groupby(find_hits(texts, self.indexes, self.removed, rules.allow), attrgetter("post")):
            tokens, candidates = Tokens(texts[post]), []
            for hit in hits:
                if candidate := self._candidate(tokens, hit, rules.signs.get((post, hit.start, hit.end), {})):
                    candidates.append(rules.marked(candidate, hit) if rules.certain else candidate)
            if len(candidates) > 1:
                candidates = with_parts_joined(tokens.text, without_repeats(tokens.text, sorted(candidates)))
            if candidates:
                found[post] = tokens, with_sequels(tokens, candidates)
        return found

    def _candidate(self, tokens: Tokens, hit: Hit, signs: dict[int, Sign]) -> Candidate | None:
        """Make a hit a candidate if it is written as a name could be. `signs` are those that its rows needed."""
        text, start, end, rows = tokens.text, hit.start, hit.end, hit.rows
        first, stop = tokens.covering(start, end)
        if first >= stop:
            return None
        end = min(end, tokens.bounds[2 * stop - 1])  # without an invisible joiner that follows the word
        if not boundaries.is_whole(tokens, start, end, first, stop):
            return None
        form, change, key = _FORMS[hit.form], _CHANGES[hit.change], self.key(hit.key)
        if change and not _is_plausible_change(change, key, text[start:end], tokens.words[first]):
            return None
        if form == Form.INITIALS and not boundaries.reads_as_initials(
            tokens, start, end, first, in_large_catalog=self.is_large
        ):
            return None
        if stop - first > 1 and (marks := boundaries.separators(text, start, end)):
            rows = tuple(row for row in rows if boundaries.is_punctuated_like(marks, self.profile(row).listed_text))
        after = boundaries.sign_after(text, end)
        if own := tuple(row for row in rows if signs.get(row, Sign.NONE) >= Sign.DOT):
            rows, start, end = own, start - (signs[own[0]] == Sign.DOT), end + len(after)
            first, stop = tokens.covering(start, end)
        elif after in ("++", "#"):  # C++ is not C
            return None
        return (
            Candidate(start, end, first, stop, match_of(form, change), KINDS[hit.kind], rows, key, form, change)
            if rows
            else None
        )


class _UserRules:
    """Applies the signs and conditions that a catalog sets to one batch's hits, and remembers what it found."""

    def __init__(self, matcher: Matcher, texts: Sequence[str]) -> None:
        self._matcher, self._texts = matcher, texts
        self.signs: dict[tuple[int, int, int], dict[int, Sign]] = {}
        """By post, start and end, the sign that each row needed."""
        self.certain: set[tuple[int, int, int, int]] = set()
        """The post, start, end and row of the hits that always count."""

    def allow(self, hit: KeyHit) -> bool:
        post, start, end, row = hit.post, hit.start, hit.end, hit.row
        text = self._texts[post]
        if hit.sign:
            if not boundaries.has_sign(text, start, end, Sign(hit.sign)):
                return False
            self.signs.setdefault((post, start, end), {})[row] = Sign(hit.sign)
        if not hit.is_conditional:
            return True
        entry, key = self._matcher.entry(row), self._matcher.key(hit.key)
        if always_counts(entry, key):
            self.certain.add((post, start, end, row))
        return meets_conditions(entry, text, text[start:end], key)

    def marked(self, candidate: Candidate, hit: Hit) -> Candidate:
        """Keep only the rows that always count, if an exactly spelled candidate has any."""
        rows = tuple(row for row in candidate.rows if (hit.post, hit.start, hit.end, row) in self.certain)
        is_certain = rows and candidate.change == Change.NONE
        return candidate._replace(rows=rows, always_counts=True) if is_certain else candidate


def _is_plausible_change(change: Change, key: str, surface: str, word: str) -> bool:
    if is_handle(word):
        return change == Change.HANDLE
    if change == Change.ENDING and key.isascii():  # "Roman" is no case of Roma
        is_other_word = surface.isascii() and len(surface) <= len(key) + 1 and is_common(fold(surface))
        return len(key) >= _SHORTEST_WITH_ENDING and not is_other_word
    return change != Change.HANDLE
