"""Real posts in about thirty languages, with model-labelled names."""

import zlib
from pathlib import Path

from namedrop.labels.example import Example
from namedrop.text.span import Span
from recipe.corpora import OWN_DATA
from recipe.corpora.streams import texts_by_reference

_FOLDER = OWN_DATA / "tagged"
_UNCLEAR = "?"

TAGGED = {f"posts-{path.stem}": path for path in sorted(_FOLDER.glob("*.tsv"))}
"""The file of each corpus. Its name ends with its language."""


def read_tagged(data: Path, name: str, split: str) -> list[Example]:
    """Read a split. A hash of the reference puts a twelfth of the posts in dev and a twelfth in test."""
    texts = texts_by_reference(data)
    examples = []
    for line in TAGGED[name].read_text(encoding="utf-8").splitlines()[1:]:
        reference, names = line.split("\t")
        if {0: "test", 1: "dev"}.get(zlib.crc32(reference.encode()) % 12, "train") == split:
            spans = [Span(int(start), int(end), label) for start, end, label in (n.split(":") for n in names.split())]
            unclear = tuple((span.start, span.end) for span in spans if span.type == _UNCLEAR)
            sure = tuple(span for span in spans if span.type != _UNCLEAR)
            examples.append(Example(texts[reference], sure, unlabelled=unclear))
    return examples
