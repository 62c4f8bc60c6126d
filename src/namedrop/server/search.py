"""Find catalog entries by what a person types into a search box."""

from collections.abc import Iterator

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry
from namedrop.catalog.store.lookup import look_up
from namedrop.text.fold import fold_words

_YEAR_DIGITS = 4


def search(catalog: Catalog, query: str) -> Iterator[Entry]:
    """Yield the entries that fit the query as a whole, and then those that hold all its words, as "lord rings" does.

    A word may also be the entry's year, as in "Heat 1995".
    """
    seen = set()
    for entry in look_up(catalog, query.strip()):
        seen.add(entry.id)
        yield entry
    words = fold_words(query)
    if len(words) > 1:
        # A year is in no index, and a long word is in the fewest names.
        rarest = max(words, key=lambda word: (not (word.isdigit() and len(word) == _YEAR_DIGITS), len(word)))
        for entry in look_up(catalog, rarest):
            entry_words = searched_words(entry)
            if entry.id not in seen and all(f" {word}" in entry_words for word in words):
                yield entry


def searched_words(entry: Entry) -> str:
    """Join the folded words of an entry's names and year, each after a space."""
    return "".join(
        f" {word}" for text in (entry.name, *entry.aliases, str(entry.year or "")) for word in fold_words(text)
    )
