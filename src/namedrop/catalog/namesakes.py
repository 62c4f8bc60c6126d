"""Choose among the entries that one stretch of a post may name."""

import re
from math import inf

from namedrop.catalog.candidate import MATCHES, Candidate
from namedrop.catalog.entry import Entry
from namedrop.catalog.sequels import sequel_number
from namedrop.catalog.spellings import spellings
from namedrop.text.fold import fold

_YEAR = re.compile(r"(?<![0-9])(?:1[89]|20)[0-9]{2}(?![0-9])")
_YEAR_REACH = 120


def rank_entries(text: str, candidate: Candidate, entries: list[Entry], year: int | None) -> list[tuple[Entry, str]]:
    """Each entry with how it matches, likeliest first. `year` is when the post was written."""
    if len(entries) == 1:
        return [(entries[0], candidate.match)]
    surface = text[candidate.start : candidate.end]
    key = fold(surface)
    years = _years_near(text, candidate)
    # "Hobbit 2" is the second of the films called "The Hobbit: ...".
    number = sequel_number(surface) if candidate.match == "sequel" else None
    series = sorted((entry.year, entry.id) for entry in entries if entry.year and ":" in entry.name)
    numbered = series[number - 1][1] if number and number <= len(series) else None

    def match_of(entry: Entry) -> str:
        own = spellings(entry.name, entry.aliases, is_title=True).get(key)
        return candidate.match if own is None else MATCHES[own]

    def order(pair: tuple[Entry, str]) -> tuple[float | str, ...]:
        entry, match = pair
        age = None if year is None or entry.year is None else year - entry.year
        is_whole = fold(entry.name) == key
        signs = entry.name[len(entry.name.rstrip("+#")) :]  # which tell C from C++
        return (
            years.get(entry.year, inf),
            match == "main" != candidate.match,
            entry.id != numbered or match != candidate.match,
            not is_whole and match == "full",
            -len(signs) if text.startswith(signs, candidate.end) else 1,
            0 if age is None else -2 if age == 0 else -1 if abs(age) == 1 else age < 0,
            inf if entry.popularity is None else -entry.popularity,
            -(entry.year or 0),
            entry.id,
        )

    return sorted(((entry, match_of(entry)) for entry in entries), key=order)


def _years_near(text: str, candidate: Candidate) -> dict[int | None, int]:
    """Each with its distance, where a year after the name counts as nearer than one before it."""
    years: dict[int | None, int] = {}
    for found in _YEAR.finditer(text, max(candidate.start - _YEAR_REACH, 0), candidate.end + _YEAR_REACH):
        if distance := max(2 * (candidate.start - found.start()), found.end() - candidate.end, 0):
            years[int(found[0])] = min(distance, years.get(int(found[0]), distance))
    return years
