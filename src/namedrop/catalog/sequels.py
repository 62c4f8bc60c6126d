"""Sequel numbers that a post adds to a title: "Hobbit 2", and "Hobbit 2: The Desolation of Smaug"."""

import re

from namedrop.catalog.candidate import Candidate, Form
from namedrop.text.fold import fold
from namedrop.text.tokens import Tokens

_REACH = 40
"""How far ahead in the list of candidates to look for a subtitle."""

_SERIAL_KINDS = frozenset(("name", "film", "tv", "book", "game"))
_NUMBER = re.compile(
    r"""[ :]{0,3}(?:(?:part|pt\.?|vol\.?)[ ]?)?(?P<number>[1-9]|(?<=[ ])(?:i{2,3}|iv|vi{1,3}|ix))
    (?![0-9a-zà-ɏ%月日年号時时点點回次]|[.,:/-][0-9]
       |[ ](?:times|[ap]m|(?:year|yr|month|week|day|hour|hr|minute|min|star)s?|veces|años|días|horas|out[ ]of)\b)""",
    re.VERBOSE | re.IGNORECASE,
)
_BEFORE_SUBTITLE = re.compile(r"[\s:,.\-–—#]{0,5}")
_ROMAN = {"ii": 2, "iii": 3, "iv": 4, "vi": 6, "vii": 7, "viii": 8, "ix": 9}
_CLOSING_NUMBER = re.compile(r"(?:[1-9]|\b(?:i{2,3}|iv|vi{1,3}|ix))$", re.IGNORECASE)


def sequel_number(surface: str) -> int | None:
    """Return the sequel number at the end of a text, in digits or Roman numerals, or None."""
    found = _CLOSING_NUMBER.search(surface)
    if found is None:
        return None
    return _ROMAN.get(fold(found[0])) or int(found[0])


def with_sequels(tokens: Tokens, candidates: list[Candidate]) -> list[Candidate]:
    """Add a longer candidate for each title that a sequel number follows, and return all of them in order."""
    added = []
    for position, candidate in enumerate(candidates):
        number = _NUMBER.match(tokens.text, candidate.end)
        if not number or candidate.kind not in _SERIAL_KINDS or candidate.match in ("sub", "sequel", "typo"):
            continue
        if candidate.change or candidate.form > Form.INITIALS:
            continue
        if tokens.text[candidate.end - 1].isdigit():
            continue
        later = [other for other in candidates[position + 1 : position + _REACH] if other.kind == candidate.kind]
        ends = {number.end(): candidate.rows}
        for other in later:
            rows = tuple(row for row in other.rows if row in candidate.rows) if other.match == "sub" else ()
            if rows and _BEFORE_SUBTITLE.fullmatch(tokens.text, number.end(), other.start):
                ends[other.end] = rows
        for end, rows in ends.items():
            is_listed = any(other.start == candidate.start and other.end == end for other in later)
            if not is_listed:
                _, stop = tokens.covering(candidate.start, end)
                added.append(candidate._replace(end=end, stop=stop, match="sequel", rows=rows, form=Form.SEQUEL))
    return sorted(candidates + added) if added else candidates
