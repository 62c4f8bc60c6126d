"""The tags of a scheme, and the best paths through them.

Tag 0 is outside. Each type then has `parts` tags: B and I, and in BILOU also L and U.
A post starts and ends as if next to an outside word.
"""

import numpy as np

from namedrop.models.nerit.compiled import Floats, Ints, Rows, compiled

SCHEMES = {"bio": 2, "bilou": 4}
"""The `parts` of each."""

OUTSIDE = 0
FORBIDDEN = -1e30
_BEGIN, _INSIDE, _LAST, _UNIT = range(4)


def transition_limits(types: int, parts: int) -> Floats:
    """Return a matrix from tag to tag: 0, or `FORBIDDEN` where the scheme does not allow the transition."""
    kind, part = np.divmod(np.arange(-1, types * parts), parts)
    open_after = (kind >= 0) & np.isin(part, (_BEGIN, _INSIDE))
    is_continuation = (kind >= 0) & np.isin(part, (_INSIDE, _LAST))
    may_end = ~open_after | (parts == SCHEMES["bio"])
    allowed = np.where(is_continuation, open_after[:, None] & (kind[:, None] == kind), may_end[:, None])
    return np.where(allowed, 0, FORBIDDEN).astype(np.float32)


@compiled
def tag_in_span(word: int, first: int, stop: int, kind: int, parts: int) -> int:
    """Return the tag of a word in the span `first:stop` of type number `kind`."""
    if parts > _LAST and word == stop - 1:
        return 1 + kind * parts + (_UNIT if word == first else _LAST)
    return 1 + kind * parts + (_BEGIN if word == first else _INSIDE)


@compiled
def continues(tag: int, parts: int) -> bool:
    """Tell whether a tag continues a span, as I and L do."""
    return tag > OUTSIDE and _INSIDE <= (tag - 1) % parts <= _LAST


@compiled
def emissions(weights: Floats, rows: Rows, words: Ints, first: int, stop: int) -> Floats:
    """Return the score of each tag for each of the words `first:stop`."""
    scores = np.zeros((stop - first, weights.shape[1]), np.float32)
    for word in range(stop - first):
        for at in range(words[first + word], words[first + word + 1]):
            row = rows[at]
            if row >= 0:
                for tag in range(weights.shape[1]):
                    scores[word, tag] += weights[row, tag]
    return scores


@compiled
def best_prefixes(scores: Floats, transitions: Floats) -> Floats:
    """Run Viterbi's forward pass: for each word and tag, return the score of the best path that ends there."""
    count, tags = scores.shape
    best = np.full((count, tags), FORBIDDEN, np.float32)
    for word in range(count):
        for before in range(tags if word else 1):
            reached = best[word - 1, before] if word else np.float32(0)
            for tag in range(tags):
                best[word, tag] = max(best[word, tag], reached + transitions[before, tag])
        for tag in range(tags):
            best[word, tag] += scores[word, tag]
    return best


@compiled
def best_path(prefixes: Floats, transitions: Floats) -> Ints:
    """Run Viterbi's backtrace, and return the best tag for each word."""
    path = np.zeros(len(prefixes), np.int64)
    after = OUTSIDE
    for word in range(len(prefixes) - 1, -1, -1):
        best = prefixes[word, OUTSIDE] + transitions[OUTSIDE, after]
        for tag in range(1, len(transitions)):
            if prefixes[word, tag] + transitions[tag, after] > best:
                best, path[word] = prefixes[word, tag] + transitions[tag, after], tag
        after = path[word]
    return path
