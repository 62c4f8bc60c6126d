"""Resolve a post's scored candidates, tagged spans and patterns into entities that do not overlap."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from math import log2
from operator import attrgetter

from namedrop.catalog.candidate import Candidate
from namedrop.catalog.namesakes import rank_entries
from namedrop.models.base import Prediction, Query, Reasons
from namedrop.results.result import Entity, Explanation
from namedrop.text.span import Span

MAX_ALTERNATIVES = 10

NEAR_MISS_SCORE = 0.05
"""A rejected candidate that scores this much is kept. Most score less, and ranking their entries would be slow."""

_LENGTH_BONUS = 0.2
"""What doubling a mention's length is worth against its score: "Toy Story 2" beats a sure "Toy Story"."""

_EDGES = re.compile(r"^([(¡¿]*).*?([)!?]*)$", re.DOTALL)
_LOOSE_TYPES = ("DATE", "TIME")


class _Taken:
    """Spans of a text that do not overlap, in order."""

    def __init__(self, spans: Iterable[Span | Entity] = ()) -> None:
        self._spans = [(span.start, span.end) for span in spans]

    def overlaps(self, start: int, end: int) -> bool:
        """Tell whether any taken span overlaps this one."""
        after = bisect_left(self._spans, (end,))
        return after > 0 and self._spans[after - 1][1] > start

    def contains(self, start: int, end: int) -> bool:
        """Tell whether a taken span holds the whole of this one."""
        after = bisect_left(self._spans, (start + 1,))
        return after > 0 and self._spans[after - 1][1] >= end

    def claim(self, start: int, end: int) -> bool:
        """Take this span if it is free, and tell whether it was."""
        if self.overlaps(start, end):
            return False
        self._spans.insert(bisect_left(self._spans, (start,)), (start, end))
        return True


def with_always_counted(query: Query, prediction: Prediction) -> Prediction:
    """Give a full score to each candidate that the catalog says always counts."""
    certain = [number for number, candidate in enumerate(query.candidates) if candidate.always_counts]
    if not certain:
        return prediction
    scores, reasons = list(prediction.scores), list(prediction.reasons or [Reasons()] * len(query.candidates))
    for number in certain:
        scores[number], reasons[number] = 1.0, Reasons(("the catalog says that it always counts",))
    return prediction._replace(scores=scores, reasons=reasons)


def choose_mentions(
    query: Query, prediction: Prediction, threshold: float, addresses: Sequence[Span], *, explain: bool
) -> tuple[list[Entity], tuple[Explanation, ...] | None]:
    """Return the accepted catalog mentions in order and, if `explain`, the outcome of every candidate."""
    candidates, scores = query.candidates, prediction.scores
    forbidden, taken = _Taken(addresses), _Taken()

    def priority(number: int) -> tuple[float, int, int, int, str]:
        return _priority(scores[number], candidates[number])

    outcomes: dict[int, str] = {}
    for number in sorted((number for number, score in enumerate(scores) if score >= threshold), key=priority):
        candidate = candidates[number]
        if forbidden.overlaps(candidate.start, candidate.end):
            outcomes[number] = "in address"
        else:
            outcomes[number] = "accepted" if taken.claim(candidate.start, candidate.end) else "overlap"

    accepted = (candidates[number] for number, outcome in outcomes.items() if outcome == "accepted")
    named = {each.rows[0] for each in accepted if len(each.rows) == 1}
    mentions, explanations = [], []
    for _, same_span in groupby(
        range(len(candidates)), lambda number: (candidates[number].start, candidates[number].end)
    ):
        numbers = list(same_span)
        for number in numbers:
            outcome = outcomes.get(number, "low score")
            if outcome == "accepted" or explain:
                others = [candidates[other] for other in sorted(numbers, key=priority) if other != number]
                entity = _as_entity(query, [candidates[number], *others], scores[number], named)
                if explain:
                    reasons = prediction.reasons[number] if prediction.reasons else Reasons()
                    explanations.append(Explanation(entity, outcome).with_reasons(*reasons))
                if outcome == "accepted":
                    mentions.append(entity)
    return _with_own_punctuation(query.tokens.text, mentions, forbidden), tuple(explanations) if explain else None


def choose_near_misses(
    query: Query, scores: Sequence[float], threshold: float, mentions: Sequence[Entity], addresses: Sequence[Span]
) -> tuple[Entity, ...]:
    """Return the best rejected candidates that overlap no mention and no address, in order."""
    scored = zip(scores, query.candidates, strict=True)
    rejected = [(score, candidate) for score, candidate in scored if NEAR_MISS_SCORE <= score < threshold]
    if not rejected:
        return ()
    rejected.sort(key=lambda pair: _priority(*pair))
    forbidden, taken = _Taken(addresses), _Taken(mentions)
    misses = [
        _as_entity(query, [candidate], score, set())._replace(alternatives=())
        for score, candidate in rejected
        if not forbidden.overlaps(candidate.start, candidate.end) and taken.claim(candidate.start, candidate.end)
    ]
    return tuple(sorted(misses, key=attrgetter("start")))


def _priority(score: float, candidate: Candidate) -> tuple[float, int, int, int, str]:
    """Return a sort key that puts the best candidate first."""
    merit = score + _LENGTH_BONUS * log2(candidate.end - candidate.start)
    return -merit, candidate.change, candidate.form, candidate.start, candidate.kind


def _as_entity(query: Query, same_span: list[Candidate], score: float, named: set[int]) -> Entity:
    """Make an entity of the first candidate. `named` holds the rows that the post names without doubt."""
    matcher, text = query.matcher, query.tokens.text
    assert matcher is not None
    ranked = (pair for each in same_span for pair in rank_entries(text, each, matcher.profile, query.year, named))
    (entry, match), *others = islice(ranked, 1 + MAX_ALTERNATIVES)
    start, end = same_span[0].start, same_span[0].end
    return Entity(start, end, text[start:end], entry.type, score, match, entry, tuple(other for other, _ in others))


def _with_own_punctuation(text: str, mentions: list[Entity], forbidden: _Taken) -> list[Entity]:
    """Extend mentions over the punctuation of their names, as in "Help!" and "(500) Days of Summer"."""
    for position, mention in enumerate(mentions):
        name = mention.entry.name if mention.entry else ""
        if mention.match == "full" and not (name[0].isalnum() and name[-1].isalnum()) and (edges := _EDGES.match(name)):
            opening, closing = edges.groups()
            start = mention.start - len(opening) if text.endswith(opening, 0, mention.start) else mention.start
            end = mention.end + len(closing) if text.startswith(closing, mention.end) else mention.end
            if not forbidden.overlaps(start, end):
                mentions[position] = mention._replace(start=start, end=end, text=text[start:end])
    return mentions


def add_open_entities(text: str, mentions: list[Entity], tagged: list[Span], patterns: list[Span]) -> list[Entity]:
    """Return the mentions together with the open entities that overlap nothing better, in order.

    Mentions win over patterns, and patterns over tagged names. But a name keeps a date inside it: "Black Friday".
    """
    spans = tagged or patterns
    if mentions or (tagged and patterns):
        taken, names = _Taken(mentions), _Taken(tagged)
        firm = [span for span in patterns if span.type not in _LOOSE_TYPES or not names.contains(span.start, span.end)]
        spans = [span for span in (*firm, *tagged, *patterns) if taken.claim(span.start, span.end)]
    entities = [Entity(start, end, text[start:end], kind, score) for start, end, kind, score in spans]
    return sorted(mentions + entities, key=attrgetter("start"))
