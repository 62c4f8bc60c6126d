"""Results as CoNLL: a word and its BIO tag on each line, and an empty line after each post."""

from collections.abc import Iterable

from namedrop.results.result import Result
from namedrop.text.tokens import Tokens


def conll_lines(results: Iterable[Result]) -> bytes:
    """Render results as CoNLL, in UTF-8."""
    lines: list[str] = []
    for result in results:
        # Each span is tokenized separately, since a mention may be a part of a hashtag or of a word.
        text, done = result.text, 0
        for entity in result.entities:
            lines += _outside(text[done : entity.start])
            label = "_".join(entity.type.split())
            words = Tokens(entity.text).words
            lines += [f"{word}\t{'I' if number else 'B'}-{label}\n" for number, word in enumerate(words)]
            done = entity.end
        lines += _outside(text[done:])
        lines.append("\n")
    return "".join(lines).encode()


def _outside(text: str) -> list[str]:
    return [word + "\tO\n" for word in Tokens(text).words]
