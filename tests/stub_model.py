"""A model of a few fixed rules, which stands in for the shipped weights in tests of logic.

It tags the names in `NAMES`, and gives a catalog candidate the score of the first rule that fits:

| the candidate                           | example        | score | at the default threshold |
|-----------------------------------------|----------------|-------|--------------------------|
| comes before one of `ORDINARY_NOUNS`    | Frozen pizza   | 0.01  | rejected                 |
| comes after one of `CUES` for its kind  | watched frozen | 0.95  | a mention                |
| is in lower case                        | frozen         | 0.3   | a near miss              |
| is anything else                        | Frozen         | 0.8   | a mention                |
"""

import re

from namedrop.models.base import Prediction, Reasons
from namedrop.text.span import NAME_TYPES, Span

NAMES = {"Ana": "PERSON", "Berlin": "LOCATION", "Madrid": "LOCATION"}
NAME_SCORE = 0.9
_ANY_NAME = re.compile(rf"\b(?:{'|'.join(NAMES)})\b")

ORDINARY_NOUNS = {"pizza"}
CUES = {"saw": "film", "watched": "film", "watching": "film", "reading": "book"}


class StubModel:
    """Follows the `Model` protocol."""

    types = NAME_TYPES
    uses_patterns = True
    tag_threshold = 0.5
    find_threshold = 0.5

    def predict(self, queries, *, tag, explain=False):
        return [_predict(query, tag, explain) for query in queries]


def _predict(query, tag, explain):
    judged = [_judge(query.tokens, candidate) for candidate in query.candidates]
    return Prediction(
        spans=_tag(query.tokens.text) if tag else [],
        scores=[score for score, _ in judged],
        reasons=[reasons for _, reasons in judged] if explain else (),
    )


def _tag(text):
    return [Span(*name.span(), NAMES[name[0]], NAME_SCORE) for name in _ANY_NAME.finditer(text)]


def _judge(tokens, candidate):
    """Return a candidate's score and its reasons."""
    before = tokens.words[candidate.first - 1] if candidate.first > 0 else ""
    after = tokens.words[candidate.stop] if candidate.stop < len(tokens.words) else ""
    if after in ORDINARY_NOUNS:
        return 0.01, Reasons(against=(f"it comes before {after}",))
    if CUES.get(before) == candidate.kind:
        return 0.95, Reasons(favouring=(f"it comes after {before}",))
    if tokens.text[candidate.start : candidate.end].islower():
        return 0.3, Reasons(against=("it is in lower case",))
    return 0.8, Reasons(favouring=("it is written as a name",))
