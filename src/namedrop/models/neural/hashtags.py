"""Spell a hashtag out as words, so that the tagger can find a name in a phrase such as #ThankYouObama."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import regex

from namedrop.text.span import Span, overlap
from namedrop.text.tokens import Tokens

_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|(?:Ma?c(?=\p{Lu}\p{Ll}))?\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lo}\p{M}]+|\d+")
_MOST_WORDS = 12
_MAX_CACHED = 50_000
_LEAST_SCORE = 0.75
"""Without its post, a name must be this sure."""


class SpelledOut(NamedTuple):
    """A hashtag as separate words."""

    tokens: Tokens
    """The sign, and then the hashtag's words."""
    offsets: list[tuple[int, int]]
    """Where each of those is in the hashtag."""

    def words_within(self, start: int, end: int) -> list[int]:
        """Return the numbers of the words that lie in `hashtag[start:end]`."""
        return [number for number, (left, right) in enumerate(self.offsets) if number and start <= left < right <= end]

    def in_hashtag(self, span: Span) -> Span:
        """Move a span from the spelled-out words to the hashtag."""
        first, stop = self.tokens.covering(span.start, span.end)
        first = max(first, 1)
        start = self.offsets[first][0] + max(span.start - self.tokens.bounds[2 * first], 0)
        return span._replace(start=start, end=self.offsets[stop - 1][1] + span.end - self.tokens.bounds[2 * stop - 1])


def spelled_out(hashtag: str) -> SpelledOut | None:
    """Split a hashtag at its capitals, digits and underscores. Return None if that gives only one word."""
    found = list(_WORD.finditer(hashtag))
    if not 1 < len(found) <= _MOST_WORDS:
        return None
    tokens = Tokens(" ".join(["#", *(word[0] for word in found)]))
    if len(tokens.words) != len(found) + 1:  # a script without spaces
        return None
    return SpelledOut(tokens, [(0, 1), *(word.span() for word in found)])


class HashtagReader:
    """Finds the names among the words of hashtags. Each is read without its post, so the answer can be kept."""

    def __init__(self, tag: Callable[[list[Tokens]], list[list[Span]]]) -> None:
        self._tag = tag
        self._names: dict[str, list[Span]] = {}

    def add_names(self, posts: Sequence[Tokens], spans: Sequence[list[Span]], threshold: float) -> None:
        """Add to each post's spans the names in those of its hashtags that have no span of this score."""
        open_hashtags = [
            (tokens, own, number, word)
            for tokens, own in zip(posts, spans, strict=True)
            if "#" in tokens.text
            for number, word in enumerate(tokens.words)
            if word[0] == "#" and not (word[1:].isalpha() and word[2:].islower())
        ]
        names = self._read({word for *_, word in open_hashtags})
        for tokens, own, number, word in open_hashtags:
            if names[word]:
                start, end = tokens.bounds[2 * number : 2 * number + 2]
                rivals = [span for span in own if overlap(span.start, span.end, start, end)]
                if all(span.score < threshold for span in rivals):
                    found = [span._replace(start=start + span.start, end=start + span.end) for span in names[word]]
                    own[:] = sorted([*(span for span in own if span not in rivals), *found])

    def _read(self, hashtags: set[str]) -> dict[str, list[Span]]:
        known = self._names  # another thread may replace it
        names = {hashtag: known.get(hashtag, []) for hashtag in hashtags}
        new = {hashtag: spelled for hashtag in hashtags if hashtag not in known and (spelled := spelled_out(hashtag))}
        if new:
            tagged = self._tag([spelled.tokens for spelled in new.values()])
            for (hashtag, spelled), spans in zip(new.items(), tagged, strict=True):
                names[hashtag] = [spelled.in_hashtag(span) for span in spans if span.score >= _LEAST_SCORE]
        known.update(names)
        if len(known) > _MAX_CACHED:
            self._names = {}
        return names
