"""Features of the rest of a post: the entry's own columns, its date, and the post's other candidates."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log, tanh
from typing import NamedTuple

from namedrop.catalog.candidate import Candidate, Form
from namedrop.catalog.namesakes import associates_near, years_near
from namedrop.catalog.profile import Profile
from namedrop.models.base import Query

_NEW_AGES = range(-1, 3)
_OLDEST, _RECENT = 1940, 2000
_NEAR_CANDIDATES = 6


class ColumnEvidence(NamedTuple):
    """What the post repeats from the entry's own columns, such as its author or its year."""

    has_associate: float
    has_associates: float
    has_own_year: float


class Age(NamedTuple):
    """How the entry's year relates to the post's."""

    is_new: float
    is_not_out: float
    oldness: float


class Company(NamedTuple):
    """What the post's other candidates show."""

    is_named_more_fully: float
    other_spelling_belief: float
    same_spelling_belief: float
    other_entries: float
    other_entries_share: float


class Overlap(NamedTuple):
    """The candidates around and inside this one."""

    is_inside_candidate: float
    outer_belief: float
    inner_belief: float


def columns_of(text: str, candidate: Candidate, profiles: Sequence[Profile]) -> ColumnEvidence:
    """Describe what the post has from the entries' own columns, such as an author or a year."""
    count = max((associates_near(text, candidate, profile) for profile in profiles), default=0)
    years = {profile.entry.year for profile in profiles} - {None}
    return ColumnEvidence(count > 0, count > 2, bool(years) and not years.isdisjoint(years_near(text, candidate)))


def age_of(year: int | None, profiles: Sequence[Profile]) -> Age:
    """Describe how new the newest of the entries was in the year of the post. People talk of what is new."""
    known = [own for profile in profiles if (own := profile.entry.year) is not None]
    is_new = year is not None and any(year - own in _NEW_AGES for own in known)
    if not known or len(known) < len(profiles):
        return Age(is_new, False, 0)
    oldness = min(max((_RECENT - max(known)) / (_RECENT - _OLDEST), 0), 1)
    return Age(is_new, year is not None and min(known) > year + 2, oldness)


class PostSummary:
    """The network's beliefs, from -1 to 1, about a post's candidates, summed so that each can look at the others."""

    def __init__(self, query: Query, logits: Sequence[float]) -> None:
        self._candidates = query.candidates
        self._beliefs = [tanh(logit / 4) for logit in logits]
        self._by_key: dict[str, list[float]] = defaultdict(lambda: [0.0, 0])
        self._by_row: dict[int, dict[str, tuple[float, Form]]] = defaultdict(dict)
        self._likely: Counter[str] = Counter()
        self._likely_keys: dict[tuple[str, str], float] = {}
        for candidate, belief in zip(self._candidates, self._beliefs, strict=True):
            self._by_key[candidate.key][0] += belief
            self._by_key[candidate.key][1] += 1
            for row in candidate.rows:
                spelled = (belief, candidate.form)
                self._by_row[row][candidate.key] = max(spelled, self._by_row[row].get(candidate.key, spelled))
            gain = max(belief + 0.25, 0) - self._likely_keys.get((candidate.kind, candidate.key), 0)
            if gain > 0:
                self._likely_keys[candidate.kind, candidate.key] = max(belief + 0.25, 0)
                self._likely[candidate.kind] += gain  # type: ignore[assignment]

    def company_of(self, position: int) -> Company:
        """Describe the other candidates of the same entry, of the same spelling and of the same kind."""
        candidate = self._candidates[position]
        spelled = [each for row in candidate.rows for key, each in self._by_row[row].items() if key != candidate.key]
        total, count = self._by_key[candidate.key]
        others = max(self._likely[candidate.kind] - self._likely_keys.get((candidate.kind, candidate.key), 0), 0)
        return Company(
            any(form < candidate.form for _, form in spelled),
            max((belief + 1 for belief, _ in spelled), default=0),
            (total - self._beliefs[position]) / (count - 1) if count > 1 else 0,
            log(1 + min(others, 6)),
            others / (len(self._by_key) + 1),
        )

    def overlap_of(self, position: int) -> Overlap:
        """Describe the candidates that hold this one, and those that it holds."""
        own = self._candidates[position]
        outer, inner = [], []
        for at in range(max(position - _NEAR_CANDIDATES, 0), min(position + _NEAR_CANDIDATES, len(self._candidates))):
            other = self._candidates[at]
            if other.start <= own.start and own.end <= other.end:
                outer += [self._beliefs[at] + 1] * (other.end - other.start > own.end - own.start)
            elif own.start <= other.start and other.end <= own.end:
                inner.append(self._beliefs[at] + 1)
        return Overlap(bool(outer), max(outer, default=0), max(inner, default=0))
