"""The paper's candidates: of all that the index finds, the longest matches in the normalized post."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from namedrop.models.base import Query
from namedrop.models.targetable.hashtags import ARTICLES
from namedrop.models.targetable.normalize import USER, Word
from namedrop.text.fold import fold

TITLE_MATCHES = {"full": "full", "alias": "full", "sequel": "sequel", "main": "main", "sub": "sub"}
"""The paper's four types, closest first. It knows no typos or abbreviations, and an alias is one more full title."""


class Match(NamedTuple):
    """A candidate, located in the normalized post."""

    number: int
    """Its place among the post's candidates."""
    first: int
    stop: int
    """It is `words[first:stop]` of the normalized post."""
    type: str
    rows: tuple[int, ...]


def whole_word_matches(words: Sequence[Word], query: Query) -> list[Match]:
    """Return the candidates of the four types that normalization has left whole."""
    starts, ends = [word.start for word in words], [word.end for word in words]
    matches = []
    for number, candidate in enumerate(query.candidates):
        first, stop = bisect_right(ends, candidate.start), bisect_left(starts, candidate.end)
        if candidate.match not in TITLE_MATCHES or first >= stop or words[first].text == USER:
            continue
        rest = fold(query.tokens.text[ends[stop - 1] : candidate.end])  # "Easy A" has lost its last word
        if candidate.start <= starts[first] and ends[stop - 1] <= candidate.end and (not rest or rest in ARTICLES):
            matches.append(Match(number, first, stop, TITLE_MATCHES[candidate.match], candidate.rows))
    return matches


def longest_matches(words: Sequence[Word], query: Query) -> list[Match]:
    """Take the longest match at each word that is still free, from left to right, once for each kind."""
    candidates, closeness = query.candidates, list(TITLE_MATCHES)

    def order(match: Match) -> tuple[int, int, int, int]:
        candidate = candidates[match.number]
        return match.first, -match.stop, candidate.start, closeness.index(candidate.match)

    longest: dict[tuple[int, int, str], Match] = {}
    first = stop = 0
    for match in sorted(whole_word_matches(words, query), key=order):
        if match.first >= stop:
            first, stop = match.first, match.stop
        if (match.first, match.stop) == (first, stop):
            # Without its article, "The Hobbit" is "Hobbit": the entries of both are meant.
            key = (first, stop, candidates[match.number].kind)
            longest[key] = longest[key]._replace(rows=longest[key].rows + match.rows) if key in longest else match
    return list(longest.values())
