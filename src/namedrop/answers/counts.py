"""How much each name is mentioned. Reposts have a count of their own, and are in no other."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

import numpy as np
from numpy.typing import NDArray

from namedrop.answers.mentions import NOBODY, UNDATED, Flags, Mentions, Numbers
from namedrop.answers.periods import on_local_clocks, period_labels, periods_of
from namedrop.output.cells import Cell

COLUMNS = ("name", "type", "id", "year", "mentions", "posts", "authors", "share", "reposts", "first_seen", "last_seen")


@dataclass(frozen=True)
class Counts:
    """Columns with a row for each name in each period that mentions it: by period, and then the largest first."""

    source: Mentions
    unit: str | None
    period: Numbers
    name: Numbers
    mentions: Numbers
    posts: Numbers
    authors: Numbers
    share: NDArray[np.float64]
    reposts: Numbers
    first_seen: Numbers
    last_seen: Numbers

    @property
    def header(self) -> tuple[str, ...]:
        return (self.unit, *COLUMNS[:-2]) if self.unit else COLUMNS

    def select(self, types: Collection[str] = (), top: int | None = None) -> Numbers:
        """The rows with one of these types, and of those the first in each period."""
        chosen = np.arange(len(self.name))
        if wanted := {kind.casefold() for kind in types}:
            chosen = chosen[np.array([name.type.casefold() in wanted for name in self.source.names], bool)[self.name]]
        return chosen if top is None else chosen[places_in_group(self.period[chosen]) < top]

    def rows(self, chosen: Numbers) -> Iterator[list[Cell]]:
        """Cells under `header`. Where no post names its author, the number of authors is unknown."""
        has_authors = bool((self.source.authors != NOBODY).any())
        for part in np.array_split(chosen, len(chosen) // 10_000 + 1):
            columns = (self.name, self.mentions, self.posts, self.authors, self.share, self.reposts)
            days = (self.period,) if self.unit else (self.first_seen, self.last_seen)
            labels = zip(*(period_labels(column[part], self.unit or "day") for column in days), strict=True)
            numbers = zip(*(column[part].tolist() for column in columns), strict=True)
            for (name, mentions, posts, authors, share, reposts), when in zip(numbers, labels, strict=True):
                counts = [mentions, posts, authors if has_authors else None, round(share, 8), reposts]
                cells: list[Cell] = [*self.source.names[name], *counts]
                yield [*when, *cells] if self.unit else [*cells, *when]


def count(source: Mentions, zone: tzinfo, unit: str | None = None) -> Counts:
    times = on_local_clocks(source.times, zone)
    periods, period_of = np.unique(periods_of(times, unit) if unit else np.zeros_like(times), return_inverse=True)
    width = len(source.names) or 1
    keys, row = np.unique(period_of[source.post] * width + source.name, return_inverse=True)
    period, name = np.divmod(keys, width)

    def tally(rows: Numbers) -> Numbers:
        return np.bincount(rows, minlength=len(keys))

    own, once = ~source.reposts[source.post], first_in_post(source)
    mentions, posts, reposts = tally(row[own]), tally(row[own & once]), tally(row[~own & once])
    author = source.authors[source.post]
    signed = own & once & (author != NOBODY)
    authors = tally(pair_counts(row[signed], author[signed])[0])
    share = posts / np.bincount(period_of[~source.reposts], minlength=len(periods)).clip(1)[period]

    day = periods_of(times, "day")[source.post]
    dated = own & (day != UNDATED)
    last_seen = np.full(len(keys), UNDATED)
    np.maximum.at(last_seen, row[dated], day[dated])
    first_seen = last_seen.copy()
    np.minimum.at(first_seen, row[dated], day[dated])

    names = source.names
    by_name = sorted(range(len(names)), key=lambda at: (*names[at][:2], names[at].id or "", names[at].year or 0))
    alphabetical, tiers = np.argsort(by_name), np.array([each.tier for each in names], np.int64)
    period = periods[period]
    order = np.lexsort((alphabetical[name], -reposts, -mentions, -posts, tiers[name], period, period == UNDATED))
    columns: tuple[NDArray[Any], ...] = (period, name, mentions, posts, authors, share, reposts, first_seen, last_seen)
    return Counts(source, unit, *(column[order] for column in columns))


def first_in_post(source: Mentions) -> Flags:
    """For each mention, whether it is its post's first of that name."""
    flags = np.zeros(len(source.post), np.bool_)
    flags[np.unique(source.post * len(source.names) + source.name, return_index=True)[1]] = True
    return flags


def pair_counts(left: Numbers, right: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """The distinct pairs of two columns of natural numbers, in order, and how often each occurs."""
    width = int(right.max(initial=0)) + 1
    pairs, counts = np.unique(left * width + right, return_counts=True)
    return pairs // width, pairs % width, counts


def places_in_group(groups: Numbers) -> Numbers:
    """For each item, how many of its group come before it."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
