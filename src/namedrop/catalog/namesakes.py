"""Choose among the entries that one span of a post may name."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from math import inf

from namedrop.catalog.candidate import Candidate, Change, Form, match_of
from namedrop.catalog.entry import Entry
from namedrop.catalog.profile import Profile
from namedrop.catalog.sequels import sequel_number
from namedrop.text.fold import fold, fold_words
from namedrop.text.usage import usage

_YEAR = re.compile(r"(?<![0-9])(?:1[89]|20)[0-9]{2}(?![0-9])")
_YEAR_REACH = 120
_ASSOCIATE_REACH = 300
_RECENCY: dict[int | None, int] = {0: -2, 1: -1, -1: -1}
"""Sort keys by an entry's age in years: one from the post's year is first, then one from a year before or after."""


def rank_entries(
    text: str, candidate: Candidate, profile_of: Callable[[int], Profile], year: int | None, named: Collection[int] = ()
) -> list[tuple[Entry, str]]:
    """Return each of a candidate's entries with how it matches, likeliest first.

    `year` is when the post was written, and `named` holds the rows that it names without doubt elsewhere.
    """
    profiles = [*map(profile_of, candidate.rows)]
    if len(profiles) == 1:
        return [(profiles[0].entry, candidate.match)]
    named_ids = {profile_of(row).entry.id for row in candidate.rows if row in named}
    surface = text[candidate.start : candidate.end]
    key = fold(surface) if candidate.change == Change.NONE else candidate.key
    years = years_near(text, candidate)
    # "Hobbit 2" is the second of the films called "The Hobbit: ...".
    number = sequel_number(surface) if candidate.match == "sequel" else None
    numbered = _id_in_series(profiles, number) if number else None

    def form_of(profile: Profile) -> Form:
        return profile.forms.get(key, candidate.form)

    def order(profile: Profile) -> tuple[float | str, ...]:
        entry, form = profile.entry, form_of(profile)
        age = None if year is None or entry.year is None else year - entry.year
        is_part = form >= Form.MAIN
        # Lower sorts first, and each line only breaks the ties of those above it.
        return (
            years.get(entry.year, inf),  # its year is written nearby
            -associates_near(text, candidate, profile),
            age is not None and age < -1,  # it came out over a year after the post
            is_part and candidate.form < Form.MAIN,  # only a part of its name matches, and all of another's
            entry.id not in named_ids,
            entry.id != numbered or form != candidate.form,
            form == Form.FULL and fold(entry.name) != key,  # its name matches only in a variant
            form > Form.INITIALS and form,  # among loose short forms, the closest
            _RECENCY.get(age, 0),
            inf if entry.popularity is None else -entry.popularity,
            # A short form goes to the name that people write most, and a series' name to its first work.
            -usage("".join(profile.words)).zipf if is_part else 0,
            (entry.year or 0) * (1 if is_part else -1),
            entry.id,
        )

    return [(profile.entry, match_of(form_of(profile), candidate.change)) for profile in sorted(profiles, key=order)]


def _id_in_series(profiles: list[Profile], number: int) -> str | None:
    """Return the id of the entry with this number, counted by year among those that have a subtitle."""
    series = sorted((each.entry.year, each.entry.id) for each in profiles if each.entry.year and ":" in each.entry.name)
    if number > len(series):
        return None
    _, entry_id = series[number - 1]
    return entry_id


def associates_near(text: str, candidate: Candidate, profile: Profile) -> int:
    """Count the names from an entry's own columns that the post has around a candidate."""
    if not profile.entry.meta:
        return 0
    before = text[max(candidate.start - _ASSOCIATE_REACH, 0) : candidate.start]
    return profile.count_associates(_spaced_words(f"{before} {text[candidate.end : candidate.end + _ASSOCIATE_REACH]}"))


def years_near(text: str, candidate: Candidate) -> dict[int | None, int]:
    """Return each year with its distance, where a year after the name counts as nearer than one before it."""
    years: dict[int | None, int] = {}
    for found in _YEAR.finditer(text, max(candidate.start - _YEAR_REACH, 0), candidate.end + _YEAR_REACH):
        if distance := max(2 * (candidate.start - found.start()), found.end() - candidate.end, 0):
            years[int(found[0])] = min(distance, years.get(int(found[0]), distance))
    return years


@lru_cache(maxsize=8)
def _spaced_words(text: str) -> str:
    return f" {' '.join(fold_words(text))} "
