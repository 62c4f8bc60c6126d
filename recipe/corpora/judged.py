"""Catalog hits in real posts that a model found likely or doubtful, with model-labelled verdicts."""

import zlib
from collections.abc import Mapping

from namedrop.catalog.candidate import Candidate
from namedrop.text.tokens import Tokens
from recipe.corpora import OWN_DATA

Judged = tuple[Tokens, list[tuple[Candidate, bool]]]


def read_judged(texts: Mapping[str, str], split: str) -> dict[str, Judged]:
    """By reference, as `texts` gives the unlabelled posts. A sixth are for dev, and the rest for training."""
    posts: dict[str, Judged] = {}
    for line in (OWN_DATA / "judged.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        reference, start, end, kind, match, is_true = line.split("\t")
        if reference in texts and (zlib.crc32(reference.encode()) % 6 == 0) == (split == "dev"):
            tokens, hits = posts.setdefault(reference, (Tokens(texts[reference]), []))
            offsets = int(start), int(end)
            hits.append((Candidate(*offsets, *tokens.covering(*offsets), match, kind), is_true == "1"))
    return posts
