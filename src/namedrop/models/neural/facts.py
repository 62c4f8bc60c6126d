"""What the verifier is told of a candidate besides its context. No fact identifies the entry."""

from collections.abc import Sequence

from namedrop.catalog.candidate import Candidate
from namedrop.catalog.kinds import KINDS
from namedrop.models.neural.vocabulary import CASINGS, casing
from namedrop.text.tokens import is_handle, is_hashtag

_PLACES = ("word", "hashtag", "handle")
_MAX_WORDS = 5
_LENGTH_BINS = 10

_KIND = {kind: row for row, kind in enumerate(KINDS)}
_TAUGHT_MATCHES = ("full", "main", "sub", "sequel", "alias", "abbreviation", "typo")
_MATCH = {match: len(KINDS) + row for row, match in enumerate(_TAUGHT_MATCHES)}
_MATCH["short"] = _MATCH["main"]
_CASING = len(KINDS) + len(_TAUGHT_MATCHES)
_PLACE = _CASING + len(CASINGS)
_WORDS = _PLACE + 2 * len(_PLACES)
_LENGTH = _WORDS + _MAX_WORDS

FACT_ROWS = _LENGTH + _LENGTH_BINS
FACTS = 6
ANCHORS = 4


def candidate_facts(candidate: Candidate, surface: str, words: Sequence[str]) -> tuple[int, ...]:
    """Return `FACTS` rows of the verifier's fact table, the kind first."""
    word = words[candidate.first]
    place = is_hashtag(word) + 2 * is_handle(word)
    count = candidate.stop - candidate.first
    is_part = count == 1 and len(surface) < len(word) - (place > 0)
    return (
        _KIND[candidate.kind],
        _MATCH[candidate.match],
        _CASING + casing(surface),
        _PLACE + 2 * place + is_part,
        _WORDS + min(count, _MAX_WORDS) - 1,
        _LENGTH + min(len(surface) // 2, _LENGTH_BINS - 1),
    )


def anchor_positions(first: int, stop: int, heads: Sequence[int]) -> tuple[int, int, int, int]:
    """Return where the verifier looks: the word before, the first, the last and the word after.

    The opening position stands in at the edges of the window.
    """
    return (
        heads[first - 1] if first else 0,
        heads[first],
        heads[stop - 1],
        heads[stop] if stop < len(heads) else 0,
    )
