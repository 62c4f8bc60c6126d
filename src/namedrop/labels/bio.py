"""Turn tagged tokens into a text with spans."""

from collections.abc import Sequence

from namedrop.labels.example import Example
from namedrop.text.span import Span

_ESCAPES = (("&lt;", "<"), ("&gt;", ">"), ("&quot;", '"'), ("&amp;", "&"))


def tag_runs(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """Return the `(first, stop, type)` runs of BIO, BILOU, BIOES or bare tags.

    An inside tag that follows nothing of its type opens a run, as in conlleval.
    """
    runs: list[tuple[int, int, str]] = []
    open_type = None
    for index, tag in enumerate(tags):
        if tag == "O":
            open_type = None
            continue
        prefix, label = (tag[0], tag[2:]) if tag[1:2] == "-" and tag[0] in "BILUES" else ("I", tag)
        if prefix in "ILE" and label == open_type:
            runs[-1] = (runs[-1][0], index + 1, label)
        else:
            runs.append((index, index + 1, label))
        open_type = label if prefix in "BI" else None
    return runs


def join_tokens(tokens: Sequence[str], tags: Sequence[str], *, signs: str = "@#", separator: str = " ") -> Example:
    """Join the tokens, with HTML escapes undone and each lone sign put back on its word."""
    text = ""
    offsets = []
    previous = ""
    for token in tokens:
        for escape, character in _ESCAPES:
            token = token.replace(escape, character)
        rejoin = len(previous) == 1 and previous in signs and (token[:1].isalnum() or token[:1] == "_")
        if text and not rejoin:
            text += separator
        offsets.append((len(text), len(text) + len(token)))
        text += token
        previous = token
    spans = (Span(offsets[first][0], offsets[stop - 1][1], label) for first, stop, label in tag_runs(tags))
    return Example(text, tuple(spans))
