"""What lies behind one name's count: its spellings, the doubts about it, and example posts."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from namedrop.catalog.candidate import MATCHES
from namedrop.reports.mentions import NOBODY, Mentions, Numbers
from namedrop.reports.periods import period_labels, periods_of

UNSURE = 0.7
"""A mention that scores less is worth a look."""

_SPELLINGS = 12
_SAMPLED, _DOUBTFUL = 4, 3
_TRIES = 30
_QUOTED_LENGTH = 400
_CLIPPED_LENGTH = 200
_TYPE_LENGTH = 40
_LOOSE = [MATCHES.index("abbreviation"), MATCHES.index("typo")]


def clipped(text: str, length: int = _CLIPPED_LENGTH) -> str:
    """Cut a text to `length` characters, with an ellipsis if it was longer."""
    return text if len(text) <= length else text[: length - 1] + "…"


def evidence(source: Mentions, mentions: Numbers, times: Numbers) -> dict[str, Any]:
    """Describe one name's `mentions` for the report's page. `times` holds the local time of every post."""
    spellings, firsts, uses = np.unique(source.spelling[mentions], return_index=True, return_counts=True)
    common = np.argsort(-uses, kind="stable")[:_SPELLINGS]
    matches = source.match[mentions[firsts[common]]].tolist()
    authors = source.authors[np.unique(source.post[mentions])]
    # A sample that is the same on every run, and favours neither early posts nor high scores.
    shuffled = np.random.default_rng(len(mentions)).permutation(mentions)
    doubtful = shuffled[np.argsort(source.score[shuffled], kind="stable")[:_TRIES]]
    quoted: set[str] = set()
    return {
        "spellings": [
            [clipped(source.spellings[spellings[at]]), int(uses[at]), MATCHES[match] if match >= 0 else None]
            for at, match in zip(common, matches, strict=True)
        ],
        "moreSpellings": len(spellings) - len(common),
        "mentions": len(mentions),
        "unsure": int((source.score[mentions] < UNSURE).sum()),
        "loose": int(np.isin(source.match[mentions], _LOOSE).sum()),
        "shared": int(source.shared[mentions].sum()),
        "busiest": int(np.unique(authors[authors != NOBODY], return_counts=True)[1].max(initial=0)),
        "sample": _examples(source, shuffled[:_TRIES].tolist(), _SAMPLED, times, quoted),
        "doubtful": _examples(source, doubtful[source.score[doubtful] < UNSURE].tolist(), _DOUBTFUL, times, quoted),
    }


def rejected_examples(near_misses: Mentions, spans: Numbers, times: Numbers) -> list[dict[str, Any]]:
    """Quote some of one name's near misses, drawn at random."""
    if not len(spans):
        return []
    drawn = np.random.default_rng(len(spans)).permutation(spans)[:_TRIES]
    return _examples(near_misses, drawn.tolist(), _SAMPLED, times, set())


def _examples(
    source: Mentions, mentions: Iterable[int], most: int, times: Numbers, quoted: set[str]
) -> list[dict[str, Any]]:
    """Quote up to `most` posts whose text is not yet in `quoted`, and add their texts to it."""
    examples: list[dict[str, Any]] = []
    for mention in mentions:
        post = int(source.post[mention])
        post_id, author, text = source.quote(mention)
        if text not in quoted:
            quoted.add(text)
            examples.append(
                {
                    "id": clipped(post_id or ""),
                    "author": clipped(author or ""),
                    "day": period_labels(periods_of(times[post : post + 1], "day"), "day")[0],
                    "score": round(float(source.score[mention]), 2),
                    "parts": _parts(source, mention, text),
                }
            )
            if len(examples) == most:
                break
    return examples


def _parts(source: Mentions, mention: int, text: str) -> list[Any]:
    """Split the text around a mention into parts. This is done here because a browser counts offsets in UTF-16.

    A part is plain text or `[text, type, whether it is this name]`.
    """
    begin = max(0, min(int(source.start[mention]) - _QUOTED_LENGTH // 3, len(text) - _QUOTED_LENGTH))
    limit = begin + _QUOTED_LENGTH
    post = source.post[mention]
    parts: list[Any] = ["…"] if begin else []
    done = begin
    first, stop = np.searchsorted(source.post, [post, post + 1]).tolist()
    for other in range(max(first, mention - _QUOTED_LENGTH), min(stop, mention + _QUOTED_LENGTH)):
        start, end = int(source.start[other]), min(int(source.end[other]), limit)
        if done <= start < end:
            kind = clipped(source.names[source.name[other]].type, _TYPE_LENGTH)
            parts += [text[done:start], [text[start:end], kind, int(source.name[other] == source.name[mention])]]
            done = end
    return [part for part in (*parts, text[done:limit], "…" * (limit < len(text))) if part]
