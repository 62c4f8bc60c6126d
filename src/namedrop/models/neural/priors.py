"""Groups of candidates that are true at different rates, whatever their context says."""

from functools import lru_cache

from namedrop.catalog.kinds import ANY_NAME, WORK_KINDS
from namedrop.models.base import Query
from namedrop.text.common import EVERYDAY, is_common, rank
from namedrop.text.fold import fold_words

_FAMILIARITIES = 3

# A long list of titles holds most ordinary phrases, so its hits are true far less often than a short list's.
_LISTS = ("titles", "many titles", "other names", "no kind")
GROUPS = len(_LISTS) * _FAMILIARITIES
_LIST_OF_KIND = [{**dict.fromkeys(WORK_KINDS, titles), ANY_NAME: "no kind"} for titles in _LISTS[:2]]


def prior_groups(query: Query) -> list[int]:
    """For each candidate, its place in `_LISTS` and then how familiar its words are, as one number."""
    text, lists = query.tokens.text, _LIST_OF_KIND[query.large_catalog]
    return [
        _FAMILIARITIES * _LISTS.index(lists.get(kind, "other names")) + _familiarity(text[start:end])
        for start, end, _, _, _, kind, _ in query.candidates
    ]


@lru_cache(maxsize=1 << 14)
def _familiarity(surface: str) -> int:
    """0 for one everyday word, 1 for other known words, and 2 if a word is rare."""
    words = fold_words(surface)
    if len(words) == 1 and rank(words[0]) < EVERYDAY:
        return 0
    return 1 if all(map(is_common, words)) else 2
