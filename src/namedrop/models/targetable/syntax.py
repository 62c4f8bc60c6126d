"""Features from a dependency parse of a post in which the candidate is masked."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from namedrop.errors import NamedropError
from namedrop.extras import needs_extra

PIPELINE = "en_core_web_sm"

_BATCH_SIZE = 32

_lock = threading.Lock()  # a spaCy pipeline adds to its vocabulary as it reads


@cache
def load_parser() -> Any:
    """Load spaCy's English pipeline, once. Raises NamedropError if it is not installed."""
    with needs_extra("spacy"):
        import spacy
    try:
        return spacy.load(PIPELINE, exclude=["ner"])
    except OSError as error:
        raise NamedropError(f"syntactic features need a parser: run `python -m spacy download {PIPELINE}`") from error


def syntactic_features(masked: Sequence[tuple[list[str], int]]) -> list[list[str]]:
    """Return the features of the paper's Table 5, for each list of words and the position of its mask."""
    parser = load_parser()
    from spacy.tokens import Doc

    with _lock, parser.memory_zone():
        parses = parser.pipe((Doc(parser.vocab, words) for words, _ in masked), batch_size=_BATCH_SIZE)
        return [list(_around(parse[at])) for parse, (_, at) in zip(parses, masked, strict=True)]


def _around(mask: Any) -> Iterator[str]:
    """Yield the features of the mask's dependents (d), head (h), siblings (s) and grandparent (g).

    Each gives its form (f), lemma (m), part of speech (p) and dependency label (d). As in the paper's Table 6, a head's
    label is that of the arc which leads up to it.
    """
    relatives = [("d", child, child.dep_) for child in mask.children]
    if (head := mask.head) != mask:
        relatives.append(("h", head, mask.dep_))
        relatives += [("s", sibling, sibling.dep_) for sibling in head.children if sibling != mask]
        if head.head != head:
            relatives.append(("g", head.head, head.dep_))
    for role, token, label in relatives:
        for field, value in zip("fmpd", (token.lower_, token.lemma_.lower(), token.tag_, label), strict=True):
            yield f"{role}_{field}:{value}"
