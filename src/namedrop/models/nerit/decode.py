"""Find the best tagging of posts, and how far ahead of its rivals each span is."""

import numpy as np

from namedrop.models.nerit.compiled import Floats, Ints, Rows, compiled
from namedrop.models.nerit.lattice import FORBIDDEN, best_path, best_prefixes, continues, emissions, tag_in_span

_LEAST_LOSS = 0.01  # a span that only ties with the best tagging was still not chosen


@compiled
def decode(
    weights: Floats, transitions: Floats, parts: int, rows: Rows, words: Ints, posts: Ints, asked: Ints
) -> tuple[Ints, Floats, Floats]:
    """Returns the best spans, their margins, and the margins of the spans that were `asked` about.

    A span is its post, first word, stop and type. Those asked about come in order of post, and type -1 is any type.
    A margin is positive for a span of the best tagging: its lead over the best that tags one of its words otherwise.
    For another span it is negative: what the best tagging with that span loses.
    """
    spans = np.empty((posts[-1], 4), np.int64)
    margins, answers = np.empty(posts[-1], np.float32), np.empty(len(asked), np.float32)
    reverse = transitions.T.copy()
    found = question = 0
    for post in range(len(posts) - 1):
        scores = emissions(weights, rows, words, posts[post], posts[post + 1])
        prefixes = best_prefixes(scores, transitions)
        path = best_path(prefixes, transitions)
        own = found
        for word in range(len(path)):
            if continues(path[word], parts):
                spans[found - 1, 2] = word + 1
            elif path[word]:
                spans[found, 0], spans[found, 1], spans[found, 2] = post, word, word + 1
                spans[found, 3] = (path[word] - 1) // parts
                found += 1
        if own == found and not (question < len(asked) and asked[question, 0] == post):
            continue
        suffixes = best_prefixes(scores[::-1].copy(), reverse)[::-1]
        best = prefixes[0, path[0]] + suffixes[0, path[0]] - scores[0, path[0]]
        span_at = np.full(len(path), -1, np.int64)
        for span in range(own, found):
            span_at[spans[span, 1]] = span
            rival = FORBIDDEN
            for word in range(spans[span, 1], spans[span, 2]):
                for tag in range(len(transitions)):
                    if tag != path[word]:
                        rival = max(rival, prefixes[word, tag] + suffixes[word, tag] - scores[word, tag])
            margins[span] = max(best - rival, 0)
        while question < len(asked) and asked[question, 0] == post:
            first, stop, kind = asked[question, 1], asked[question, 2], asked[question, 3]
            span = span_at[first]
            if span >= 0 and spans[span, 2] == stop and (kind < 0 or kind == spans[span, 3]):
                answers[question] = margins[span]
            else:
                forced = FORBIDDEN
                for each in range(len(transitions) // parts):
                    if kind < 0 or kind == each:
                        forced = max(
                            forced, _best_with(first, stop, each, parts, scores, transitions, prefixes, suffixes)
                        )
                answers[question] = min(forced - best, -_LEAST_LOSS)
            question += 1
    return spans[:found], margins[:found], answers


@compiled
def _best_with(
    first: int,
    stop: int,
    kind: int,
    parts: int,
    scores: Floats,
    transitions: Floats,
    prefixes: Floats,
    suffixes: Floats,
) -> float:
    """The score of the best tagging that holds exactly this span."""
    tag = tag_in_span(first, first, stop, kind, parts)
    total = prefixes[first, tag]
    for word in range(first + 1, stop):
        before, tag = tag, tag_in_span(word, first, stop, kind, parts)
        total += transitions[before, tag] + scores[word, tag]
    rest = transitions[tag, 0]
    if stop < len(scores):
        rest = FORBIDDEN
        for after in range(len(transitions)):
            if not continues(after, parts):
                rest = max(rest, transitions[tag, after] + suffixes[stop, after])
    return float(total + rest)
