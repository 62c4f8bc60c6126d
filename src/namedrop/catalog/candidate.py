"""A span of a post that spells a catalog name, before context is weighed."""

from enum import IntEnum
from typing import NamedTuple

MATCHES = ("full", "main", "sub", "sequel", "alias", "abbreviation", "typo", "short")
"""What users are told of how a mention matched."""


class Form(IntEnum):
    """How a spelling comes from an entry, closest first. The examples are of the spelling."""

    FULL = 0
    ALIAS = 1
    TICKER = 2  # AAPL, without its $
    SEQUEL = 3  # Rocky II
    MAIN = 4  # a title before its colon, or a company without "Inc."
    SUB = 5  # a title after its colon
    TRIMMED = 6  # a company without "Air Lines"
    PHRASE = 7  # a title before or after an "and"
    INITIALS = 8
    TAIL = 9  # a surname, or a team without its city
    HEAD = 10  # a first name, or a team's city
    NICKNAME = 11  # Cavs, Man Utd
    INNER = 12  # words from the middle of a name


class Change(IntEnum):
    """How a post departs from a spelling, least first."""

    NONE = 0
    STRETCHED = 1
    HANDLE = 2  # @DeltaAssist
    PLURAL = 3
    ENDING = 4  # a case ending
    TYPO = 5


_MATCH_OF_FORM = {
    Form.FULL: "full",
    Form.ALIAS: "alias",
    Form.TICKER: "alias",
    Form.SEQUEL: "sequel",
    Form.MAIN: "main",
    Form.SUB: "sub",
    Form.INITIALS: "abbreviation",
}


def match_of(form: Form, change: Change = Change.NONE) -> str:
    """Return the name in `MATCHES` that users see for this form and change."""
    return "typo" if change == Change.TYPO else _MATCH_OF_FORM.get(form, "short")


class Candidate(NamedTuple):
    """A span that matches a spelling of one or more entries of one kind."""

    start: int
    end: int
    """`text[start:end]` is the surface, without a leading #, @ or $."""
    first: int
    stop: int
    """`words[first:stop]` hold the surface. It can be a part of one word, such as a hashtag."""
    match: str
    """One of `MATCHES`."""
    kind: str
    """One of `KINDS`."""
    rows: tuple[int, ...] = ()
    """The catalog's own numbers for the entries of this kind that match here."""
    key: str = ""
    """The folded spelling that matched."""
    form: Form = Form.FULL
    change: Change = Change.NONE
    always_counts: bool = False
    """The catalog says that this spelling is always a mention."""
