"""The entries to offer for a span: those in the results, and those in the served catalog."""

import heapq
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice, pairwise

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry
from namedrop.catalog.kinds import ANY_NAME
from namedrop.server.search import search, searched_words
from namedrop.text.fold import fold, fold_words

_MOST_OFFERED = 20
_MOST_WORDS_LOOKED_UP = 6


class Picker:
    def __init__(self, mentioned: Collection[Entry]) -> None:
        self._mentioned = mentioned

    def suggest(self, query: str, catalog: Catalog) -> list[Entry]:
        """Rank entries by how much of the query they hold.

        A missed name is seldom spelled as listed ("LOTR Two Towers"), so one word in common is enough.
        """
        words = fold_words(query)
        found = [(entry, searched_words(entry)) for entry in _looked_up(catalog, query)]
        found += [(entry, its) for entry, its in self._words if any(f" {word}" in its for word in words)]
        # The fuller version of an entry wins. A list may lack the kind, and a table of results a namesake's year.
        found.sort(key=lambda pair: (pair[0].type != ANY_NAME, pair[0].year is not None))
        distinct = {(entry.id, entry.name): (entry, its) for entry, its in found}

        def rank(pair: tuple[Entry, str]) -> tuple[object, ...]:
            entry, its = pair
            letters_held = sum(len(word) for word in words if f" {word}" in its)
            return fold(entry.name) != "".join(words), -letters_held, len(entry.name), entry.year or 0, entry.id

        return [entry for entry, _ in heapq.nsmallest(_MOST_OFFERED, distinct.values(), key=rank)]

    @cached_property
    def _words(self) -> list[tuple[Entry, str]]:
        return [(entry, searched_words(entry)) for entry in self._mentioned]


def _looked_up(catalog: Catalog, query: str) -> Iterator[Entry]:
    words = fold_words(query)[:_MOST_WORDS_LOOKED_UP]
    # Short words alone are in too many names to tell anything.
    parts = [" ".join(part) for part in (*pairwise(words), *zip(words)) if max(map(len, part)) > 3]
    for part in dict.fromkeys([query, *parts]):
        yield from islice(search(catalog, part), _MOST_OFFERED)
