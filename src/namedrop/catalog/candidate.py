"""A stretch of a post that spells a catalog name, before context is weighed."""

from typing import NamedTuple

MATCHES = ("full", "main", "sub", "sequel", "alias", "abbreviation", "typo")


class Candidate(NamedTuple):
    start: int
    end: int
    """`text[start:end]` is the surface, less a leading # or @."""
    first: int
    stop: int
    """`words[first:stop]` hold the surface. It can be a part of one word, such as a hashtag."""
    match: str
    """One of `MATCHES`."""
    kind: str
    """One of `KINDS`."""
    rows: tuple[int, ...] = ()
    """The catalog's own numbers for the entries of this kind that match here."""
