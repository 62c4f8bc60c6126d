"""Find the best tagging of each post, and the margin of each span over the alternatives."""

import numpy as np

from namedrop.models.nerit.compiled import Floats, Ints, Rows, compiled
from namedrop.models.nerit.lattice import (
    FORBIDDEN,
    OUTSIDE,
    best_path,
    best_prefixes,
    continues,
    emissions,
    tag_in_span,
)

ANY_TYPE = -1
SPAN_COLUMNS = 4
_POST, _FIRST, _STOP, _TYPE = range(SPAN_COLUMNS)

_MIN_LOSS = 0.01  # a span that only ties with the best tagging was still not chosen


@compiled
def decode(
    weights: Floats, transitions: Floats, parts: int, rows: Rows, words: Ints, posts: Ints, asked: Ints
) -> tuple[Ints, Floats, Floats]:
    """Return the best spans, their margins, and the margins of the spans that were `asked` about.

    A span is a row of post, first word, stop and type. Those asked about come in order of post, and may have
    `ANY_TYPE`.

    A span of the best tagging has a positive margin: its lead over the best tagging that differs on one of its words.
    Any other span has a negative margin: what the best tagging with that span loses.
    """
    spans = np.empty((posts[-1], SPAN_COLUMNS), np.int64)
    margins, answers = np.empty(posts[-1], np.float32), np.empty(len(asked), np.float32)
    reverse = transitions.T.copy()
    found = question = 0
    for post in range(len(posts) - 1):
        scores = emissions(weights, rows, words, posts[post], posts[post + 1])
        prefixes = best_prefixes(scores, transitions)
        path = best_path(prefixes, transitions)

        # Collect the spans of the best path.
        first_span = found
        for word in range(len(path)):
            if continues(path[word], parts):
                spans[found - 1, _STOP] = word + 1
            elif path[word] != OUTSIDE:
                spans[found, _POST], spans[found, _FIRST], spans[found, _STOP] = post, word, word + 1
                spans[found, _TYPE] = (path[word] - 1) // parts
                found += 1
        is_asked_about = question < len(asked) and asked[question, _POST] == post
        if first_span == found and not is_asked_about:
            continue

        # Find their margins. The best path through a word and tag scores prefix + suffix - emission.
        suffixes = best_prefixes(scores[::-1].copy(), reverse)[::-1]
        best = prefixes[0, path[0]] + suffixes[0, path[0]] - scores[0, path[0]]
        span_at = np.full(len(path), -1, np.int64)
        for span in range(first_span, found):
            span_at[spans[span, _FIRST]] = span
            runner_up = FORBIDDEN
            for word in range(spans[span, _FIRST], spans[span, _STOP]):
                for tag in range(len(transitions)):
                    if tag != path[word]:
                        runner_up = max(runner_up, prefixes[word, tag] + suffixes[word, tag] - scores[word, tag])
            margins[span] = max(best - runner_up, 0)

        # Score the spans that were asked about.
        while question < len(asked) and asked[question, _POST] == post:
            first, stop, kind = asked[question, _FIRST], asked[question, _STOP], asked[question, _TYPE]
            span = span_at[first]
            if span >= 0 and spans[span, _STOP] == stop and (kind == ANY_TYPE or kind == spans[span, _TYPE]):
                answers[question] = margins[span]
            else:
                forced = FORBIDDEN
                for each in range(len(transitions) // parts):
                    if kind in (ANY_TYPE, each):
                        forced = max(
                            forced, _best_with(first, stop, each, parts, scores, transitions, prefixes, suffixes)
                        )
                answers[question] = min(forced - best, -_MIN_LOSS)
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
    """Return the score of the best tagging that holds exactly this span."""
    tag = tag_in_span(first, first, stop, kind, parts)
    total = prefixes[first, tag]
    for word in range(first + 1, stop):
        before, tag = tag, tag_in_span(word, first, stop, kind, parts)
        total += transitions[before, tag] + scores[word, tag]
    rest = transitions[tag, OUTSIDE]
    if stop < len(scores):
        rest = FORBIDDEN
        for after in range(len(transitions)):
            if not continues(after, parts):
                rest = max(rest, transitions[tag, after] + suffixes[stop, after])
    return float(total + rest)
