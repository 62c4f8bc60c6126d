"""Facts about an entry that are computed once, when it first has a candidate."""

import re
from functools import cached_property

from namedrop.catalog.candidate import Form
from namedrop.catalog.entry import Entry
from namedrop.catalog.keys import SMALL_WORDS
from namedrop.catalog.kinds import nearest_kind
from namedrop.catalog.own_columns import role_of, tickers
from namedrop.catalog.spellings import core_name, loose_spellings, spellings
from namedrop.text.fold import fold, fold_words
from namedrop.text.usage import usage

_ITEM_BREAK = re.compile(r"[,;|\n]| (?:&|and|[Ff]eat\.?|[Ff]eaturing) ")
_NOT_A_NAME = re.compile(r"://|^[\W\d]*$")
_MOST_WORDS = 4
_MOST_ITEMS = 40
_LONGEST_CELL = 1000
_ORDINARY_ZIPF = 3.6
"""A phrase that is commoner than this in lower case, such as a genre, says nothing about an entry."""

_NAME_LOWER_SHARE = 0.3
"""A phrase that is in lower case less often than this is a name, however common it is."""


class Profile:
    """An entry with its keys, its words and the names in its columns."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry

    @cached_property
    def forms(self) -> dict[str, Form]:
        """The closest form of each of its keys."""
        keys = spellings(self.entry)
        pairs = sorted([*keys.items(), *loose_spellings(self.entry, keys).items()], key=lambda pair: -pair[1])
        return {key: form for (key, _), form in pairs}

    @cached_property
    def listed(self) -> dict[str, str]:
        """Its name, aliases and tickers as the user wrote them, by key."""
        spelled = (*map(str.upper, tickers(self.entry)), *self.entry.aliases, self.core_name, self.entry.name)
        return {fold(spelling): spelling for spelling in spelled}

    @cached_property
    def listed_text(self) -> str:
        """Its name and aliases in one text."""
        return " ".join((self.entry.name, *self.entry.aliases))

    @cached_property
    def core_name(self) -> str:
        """Its name without a remark in brackets or a legal form."""
        return core_name(self.entry.name, nearest_kind(self.entry.type))

    @cached_property
    def words(self) -> list[str]:
        """The folded words of its core name."""
        return fold_words(self.core_name)

    def count_associates(self, spaced_words: str) -> int:
        """Count the names from its own columns, such as an author or a club, that a text has.

        `spaced_words` is the text's folded words, with a space before and after each.
        """
        present = {name for spelled, name in self._associates.items() if spelled in spaced_words}
        return sum(self._is_distinctive(name.split()) for name in present)

    @cached_property
    def _associates(self) -> dict[str, str]:
        """Each short item of its columns and the item's last word, by how a post may spell them."""
        spelled = {}
        for item in self._items():
            words = fold_words(item) if item.strip().count(" ") < _MOST_WORDS and not _NOT_A_NAME.search(item) else []
            if words:
                spelled[f" {words[-1]} "] = words[-1]
            if len(words) > 1:
                name = " ".join(words)
                spelled[f" {name} "] = spelled["".join(words)] = name
        return spelled

    def _items(self) -> list[str]:
        """Return the items in the entry's text columns, except the columns that the matcher reads."""
        items = []
        for header, cell in self.entry.meta.items():
            if role_of(header) is not None:
                continue
            for value in cell if isinstance(cell, list) else [cell]:
                if isinstance(value, str) and len(value) <= _LONGEST_CELL:
                    items += _ITEM_BREAK.split(value)[:_MOST_ITEMS]
        return items

    def _is_distinctive(self, words: list[str]) -> bool:
        """Tell whether a phrase is distinctive enough to be evidence for the entry."""
        key = "".join(words)
        if len(key) < 3 or all(word in self.words or word in SMALL_WORDS for word in words):
            return False
        return usage(key).lower_zipf < _ORDINARY_ZIPF or usage(key).lower_share < _NAME_LOWER_SHARE
