"""Samples that teach the tagger to read a hashtag's words, as in #ThankYouObama."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from namedrop.labels.example import Example
from namedrop.models.neural.hashtags import spelled_out
from namedrop.text.span import NAME_TYPES, Span
from namedrop.text.tokens import Tokens, is_hashtag
from namedrop.training.neural.samples import Sample, allowed_tags


def hashtag_samples(examples: Iterable[Example]) -> Iterator[Sample]:
    """Yield each hashtag of several words as a post of its own. The examples must mark names inside hashtags."""
    seen = set()
    for example in examples:
        tokens = Tokens(example.text)
        for number, word in enumerate(tokens.words):
            start, end = tokens.span(number, number + 1)
            is_clear = not any(left < end and start < right for left, right in example.unlabelled)
            if is_hashtag(word) and word not in seen and is_clear and (spelled := spelled_out(word)):
                seen.add(word)
                own, before = spelled.tokens, start - 1
                spans = [
                    Span(*own.span(inside[0], inside[-1] + 1), span.type)
                    for span in example.spans
                    if (inside := spelled.words_within(span.start - before, span.end - before))
                ]
                yield Sample(own.words, allowed_tags(Example(own.text, tuple(spans)), own, NAME_TYPES, NAME_TYPES))


def without_hashtag_parts(example: Example) -> Example:
    """Drop the names that are only a part of a hashtag: in its post, a hashtag is one word."""
    if "#" not in example.text:
        return example
    tokens = Tokens(example.text)

    def is_part(span: Span) -> bool:
        first, stop = tokens.covering(span.start, span.end)
        if stop - first != 1 or not is_hashtag(tokens.words[first]):
            return False
        start, end = tokens.span(first, stop)
        return span.start > start or span.end < end

    return replace(example, spans=tuple(span for span in example.spans if not is_part(span)))
