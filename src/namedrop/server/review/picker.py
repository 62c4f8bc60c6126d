"""The entries to offer for a span: those in the results, and those in the served catalog."""

import heapq
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry
from namedrop.catalog.kinds import ANY_NAME
from namedrop.server.search import search, searched_words
from namedrop.text.fold import fold, fold_words

_MAX_OFFERED = 20
_MAX_WORDS_LOOKED_UP = 6
_MIN_WORD_LETTERS = 4
"""Shorter words alone are in too many names to tell anything."""


class _Option(NamedTuple):
    entry: Entry
    words: str
    """Its `searched_words`."""


class Picker:
    """Suggests the entries that a span may name."""

    def __init__(self, mentioned: Collection[Entry]) -> None:
        self._mentioned = mentioned

    def suggest(self, query: str, catalog: Catalog) -> list[Entry]:
        """Rank entries by how much of the query they hold.

        A missed name is seldom spelled as listed ("LOTR Two Towers"), so one word in common is enough.
        """
        words = fold_words(query)
        found = [_Option(entry, searched_words(entry)) for entry in _looked_up(catalog, query)]
        found += [option for option in self._from_results if any(f" {word}" in option.words for word in words)]
        # The fuller version of an entry wins. A list may lack the kind, and a table of results an alternative's year.
        found.sort(key=lambda option: (option.entry.type != ANY_NAME, option.entry.year is not None))
        distinct = {(option.entry.id, option.entry.name): option for option in found}

        def rank(option: _Option) -> tuple[object, ...]:
            entry = option.entry
            letters_held = sum(len(word) for word in words if f" {word}" in option.words)
            return fold(entry.name) != "".join(words), -letters_held, len(entry.name), entry.year or 0, entry.id

        return [option.entry for option in heapq.nsmallest(_MAX_OFFERED, distinct.values(), key=rank)]

    @cached_property
    def _from_results(self) -> list[_Option]:
        return [_Option(entry, searched_words(entry)) for entry in self._mentioned]


def _looked_up(catalog: Catalog, query: str) -> Iterator[Entry]:
    """Yield the search results for the whole query, then for its pairs of words, then for its single words."""
    words = fold_words(query)[:_MAX_WORDS_LOOKED_UP]
    parts = [" ".join(part) for part in (*pairwise(words), *zip(words)) if max(map(len, part)) >= _MIN_WORD_LETTERS]
    for part in dict.fromkeys([query, *parts]):
        yield from islice(search(catalog, part), _MAX_OFFERED)
