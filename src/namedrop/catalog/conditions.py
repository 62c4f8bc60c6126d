"""The user's own rules for an entry: words that a post must or must not hold, exact case, and always counting."""

from functools import lru_cache

from rapidfuzz.distance import Prefix

from namedrop.catalog.entry import Entry
from namedrop.catalog.own_columns import always_counted, exactly_cased
from namedrop.text.fold import fold, fold_words
from namedrop.text.tokens import Tokens


def meets_conditions(entry: Entry, text: str, surface: str, key: str) -> bool:
    """Tell whether a post may name an entry with this surface, which matched the given key."""
    words = _spaced_words(text)
    if entry.require and not any(_spaced_words(phrase) in words for phrase in entry.require):
        return False
    if any(_spaced_words(phrase) in words for phrase in entry.exclude):
        return False
    cased = [spelling for spelling in exactly_cased(entry) if key in fold(spelling)]
    # A short or inflected form must keep the case of the letters that it shares with the spelling.
    shared = _in_case(surface)[: Prefix.similarity(fold(surface), key)]
    return not cased or any(shared in _in_case(spelling) for spelling in cased)


def always_counts(entry: Entry, key: str) -> bool:
    """Tell whether the user wants the spelling with this key counted in any context."""
    return any(fold(spelling) == key for spelling in always_counted(entry))


def _in_case(text: str) -> str:
    return "".join(
        [fold(letter).upper() if letter.isupper() else fold(letter) for letter in text.replace("&amp;", "&")]
    )


@lru_cache(maxsize=256)
def _spaced_words(text: str) -> str:
    return f" {' '.join(fold_words(' '.join(Tokens(text).words)))} "
