"""What makes a candidate more or less likely, whatever its context says. Each fact shifts the logit."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from namedrop.catalog.candidate import Candidate
from namedrop.catalog.kinds import ANY_NAME, WORK_KINDS
from namedrop.models.base import Query
from namedrop.text.common import EVERYDAY, is_common, rank
from namedrop.text.fold import fold_words

# A long list of titles holds most ordinary phrases, so its hits are true far less often than a short list's.
_LISTS = ("titles", "many titles", "other names", "no kind")
_FAMILIARITIES = ("everyday word", "known words", "rare word")
PRIORS = (*(f"{kind}, {words}" for kind in _LISTS for words in _FAMILIARITIES), "typo", "old", "new", "not out")

_HOPELESS = -8.0  # nine hits in ten of a long list, which no prior could save
_OLD = 1970
_NEW_AGES = range(-1, 3)


def priors_of(queries: Sequence[Query], logits: Sequence[float]) -> Iterator[Sequence[str]]:
    """Those of `PRIORS` that hold for each candidate."""
    remaining = iter(logits)
    for query in queries:
        for candidate in query.candidates:
            yield _priors(query, candidate) if next(remaining) > _HOPELESS else ()


def _priors(query: Query, candidate: Candidate) -> list[str]:
    words = _familiarity(query.tokens.text[candidate.start : candidate.end])
    if candidate.kind not in WORK_KINDS:
        return [f"{'no kind' if candidate.kind == ANY_NAME else 'other names'}, {words}"]
    if not query.large_catalog:
        return [f"titles, {words}"]
    return [f"many titles, {words}", *["typo"] * (candidate.match == "typo"), *_ages(query, candidate)]


def _ages(query: Query, candidate: Candidate) -> list[str]:
    """People talk of what is new. A title is as new as the newest entry that it may mean."""
    years = [query.entry(row).year for row in candidate.rows] if query.entry else []
    known = [year for year in years if year is not None]
    if query.year is not None and any(query.year - year in _NEW_AGES for year in known):
        return ["new"]
    if not known or len(known) < len(years):
        return []
    if query.year is not None and min(known) > query.year + 2:
        return ["not out"]
    return ["old"] if max(known) < _OLD else []


@lru_cache(maxsize=1 << 14)
def _familiarity(surface: str) -> str:
    words = fold_words(surface)
    if len(words) == 1 and rank(words[0]) < EVERYDAY:
        return "everyday word"
    return "known words" if all(map(is_common, words)) else "rare word"
