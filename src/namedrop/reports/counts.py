"""How much each name is mentioned. Reposts have a count of their own, and are in no other."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from math import ceil, floor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from namedrop.errors import NamedropError
from namedrop.reports.intervals import ACCEPTED, REJECTED, UNJUDGED, true_mentions
from namedrop.reports.mentions import ENTRY_TIER, NOBODY, UNDATED, Audit, Flags, Mentions, Numbers
from namedrop.reports.periods import on_local_clocks, period_labels, periods_of
from namedrop.results.cells import Cell

COLUMNS: dict[str, type] = {
    "name": str, "type": str, "id": str, "year": int, "mentions": int, "posts": int, "authors": int, "share": float,
    "reposts": int, "first_seen": str, "last_seen": str, "share_of_voice": float, "country": str, "rejected": int,
    "mostly_rejected": bool, "spellings": str, "weight": float, "weighted_share_of_voice": float,
    "corrected": int, "corrected_low": int, "corrected_high": int,
}  # fmt: skip
"""All that a table can have after its period and the user's columns, in order."""

FEWEST_REJECTED = 5
"""A name with fewer near misses is not flagged as mostly rejected, and gets a row only if it has mentions."""

DECIMALS = 8
"""The precision of a share in a table."""

_ROWS_PER_BLOCK = 10_000
_NAME_FIELDS = ("name", "type", "id", "year", "country")
_MOST_SPELLINGS = 10
_MOST_LISTED_ROWS = 5_000_000


@dataclass(frozen=True)
class Counts:
    """A row for each name in each group of posts: by period, then by the user's columns, then the largest first."""

    source: Mentions
    unit: str | None
    group: Numbers
    period: Numbers
    segment: Numbers
    name: Numbers
    figures: dict[str, NDArray[Any]]
    """The columns that are numbers. Where one does not apply it is NaN."""

    @cached_property
    def columns(self) -> list[str]:
        """The names in `COLUMNS` that this table has."""
        return [name for name in COLUMNS if name in self.figures or name in (*_NAME_FIELDS, "spellings")]

    @property
    def header(self) -> tuple[str, ...]:
        """The table's header: the period, the user's columns, and then `columns`."""
        taken = (*self.columns, self.unit)
        own = (f"meta_{name}" if name in taken else name for name in self.source.columns.by)
        return *([self.unit] if self.unit else []), *own, *self.columns

    def select(self, types: Collection[str] = (), top: int | None = None) -> Numbers:
        """Return the numbers of the rows that have one of `types`, at most `top` from each group."""
        chosen = np.arange(len(self.name))
        if wanted := {kind.casefold() for kind in types}:
            chosen = chosen[np.array([name.type.casefold() in wanted for name in self.source.names], bool)[self.name]]
        return chosen if top is None else chosen[places_in_group(self.group[chosen]) < top]

    def rows(self, chosen: Numbers) -> Iterator[list[Cell]]:
        """Yield the cells of the chosen rows, in the order of `header`."""
        segments = list(self.source.columns.segments)
        for part in np.array_split(chosen, len(chosen) // _ROWS_PER_BLOCK + 1):
            cells: list[Any] = [period_labels(self.period[part], self.unit)] if self.unit else []
            if self.source.columns.by:
                cells += zip(*(segments[at] for at in self.segment[part].tolist()), strict=True)
            yield from map(list, zip(*cells, *(self._cells(column, part) for column in self.columns), strict=True))

    def _cells(self, column: str, rows: Numbers) -> list[Any]:
        if column == "spellings":
            return [self._spellings.get(name) for name in self.name[rows].tolist()]
        if column in _NAME_FIELDS:
            return [getattr(self.source.names[name], column) for name in self.name[rows].tolist()]
        values = self.figures[column][rows]
        if column in ("first_seen", "last_seen"):
            return period_labels(values, "day")
        is_known = ~np.isnan(values)
        cells = np.full(len(rows), None, object)
        cells[is_known] = values[is_known].round(DECIMALS).astype(COLUMNS[column])
        listed: list[Any] = cells.tolist()
        return listed

    @cached_property
    def _spellings(self) -> dict[int, str]:
        """Join each name's commonest spellings, over all the posts."""
        names, spellings, uses = pair_counts(self.source.name, self.source.spelling)
        counted: dict[int, dict[str, int]] = {}
        for name, spelling, times in zip(names.tolist(), spellings.tolist(), uses.tolist(), strict=True):
            texts, text = counted.setdefault(name, {}), self.source.spellings[spelling]
            texts[text] = texts.get(text, 0) + times
        return {
            name: "|".join(sorted(sorted(texts), key=texts.__getitem__, reverse=True)[:_MOST_SPELLINGS])
            for name, texts in counted.items()
        }


class _Rows:
    """Numbers the groups of posts, and the rows: one for each name that a group mentions, rejects or must list."""

    def __init__(self, source: Mentions, periods: Numbers) -> None:
        segments = list(source.columns.segments) or [()]
        in_order = np.array(sorted(range(len(segments)), key=segments.__getitem__), np.int64)
        distinct, period_of = np.unique(periods, return_inverse=True)
        groups, self.group_of = np.unique(
            period_of * len(segments) + np.argsort(in_order)[source.segments], return_inverse=True
        )
        self.periods, self.segments = distinct[groups // len(segments)], in_order[groups % len(segments)]
        self._width = len(source.names) or 1
        if len(groups) * len(source.listed) > _MOST_LISTED_ROWS:
            raise NamedropError(
                f"{len(source.listed):,} listed names in {len(groups):,} groups of posts make too many rows:"
                " give a shorter catalog, or a longer period"
            )
        listed = np.add.outer(np.arange(len(groups)) * self._width, source.listed).ravel()
        spans = [each for each in (source, source.near_misses, source.audit) if each is not None]
        self._keys = np.unique(np.concatenate([listed, *map(self._keys_of, spans)]))
        self.group, self.name = np.divmod(self._keys, self._width)

    def _keys_of(self, spans: Mentions | Audit) -> Numbers:
        return self.group_of[spans.post] * self._width + spans.name

    def of(self, spans: Mentions | Audit) -> Numbers:
        """Return each span's row."""
        return np.searchsorted(self._keys, self._keys_of(spans))

    def tally(self, rows: Numbers, weights: NDArray[np.float64] | None = None) -> NDArray[Any]:
        """Count how often each row occurs in `rows`, or add up its weights."""
        return np.bincount(rows, weights, len(self._keys))

    def share_among(self, values: NDArray[Any], competes: Flags) -> NDArray[np.float64]:
        """Return each competing row's share of the total of the competing rows in its group."""
        totals = np.bincount(self.group, values * competes)[self.group]
        shares = np.full(len(values), np.nan)
        np.divide(values, totals, out=shares, where=competes & (totals > 0))
        return shares


def count(source: Mentions, zone: tzinfo, unit: str | None = None) -> Counts:
    """Count each name in each period and each of the user's segments."""
    times = on_local_clocks(source.times, zone)
    rows = _Rows(source, periods_of(times, unit) if unit else np.zeros_like(times))
    row, name, names = rows.of(source), rows.name, source.names
    tiers = np.array([each.tier for each in names], np.int64)[name]
    is_listed = np.isin(name, source.listed)
    competes = is_listed if len(source.listed) else tiers == ENTRY_TIER

    own, once = ~source.reposts[source.post], first_in_post(source)
    mentions, posts, reposts = rows.tally(row[own]), rows.tally(row[own & once]), rows.tally(row[~own & once])
    author = source.authors[source.post]
    has_author = own & once & (author != NOBODY)
    authors = rows.tally(pair_counts(row[has_author], author[has_author])[0])
    all_posts = np.bincount(rows.group_of[~source.reposts], minlength=len(rows.periods))
    missed = source.near_misses
    rejected = rows.tally(rows.of(missed)[~source.reposts[missed.post]] if missed else row[:0])
    is_flagged = (rejected > mentions) & (rejected >= FEWEST_REJECTED)
    figures: dict[str, NDArray[Any]] = {
        "mentions": mentions,
        "posts": posts,
        "authors": np.where((source.authors != NOBODY).any(), authors, np.nan),
        "share": posts / all_posts.clip(1)[rows.group],
        "reposts": reposts,
        "share_of_voice": rows.share_among(posts, competes),
        "rejected": np.where(tiers == ENTRY_TIER, rejected, np.nan),
        "mostly_rejected": np.where(tiers == ENTRY_TIER, is_flagged, np.nan),
    }
    if not unit:
        figures |= _first_and_last_seen(source, times, row, len(name))
    if source.weights is not None:
        figures["weight"] = rows.tally(row[own & once], source.weights[source.post[own & once]])
        figures["weighted_share_of_voice"] = rows.share_among(figures["weight"], competes)
    is_shown = (mentions + reposts > 0) | is_flagged | is_listed
    if source.audit is not None:
        corrected = _corrected(source, source.audit, rows, mentions)
        figures |= dict(zip(("corrected", "corrected_low", "corrected_high"), corrected.T, strict=True))
        is_shown |= figures["corrected"] > 0

    sort_keys = [(each.name, each.type, each.id or "", each.year or 0) for each in names]
    by_name = sorted(range(len(names)), key=sort_keys.__getitem__)
    period, segment = rows.periods[rows.group], rows.segments[rows.group]
    order = np.lexsort((np.argsort(by_name)[name], -reposts, -mentions, -posts, tiers, rows.group, period == UNDATED))
    order = order[is_shown[order]]
    figures = {column: values[order] for column, values in figures.items()}
    return Counts(source, unit, rows.group[order], period[order], segment[order], name[order], figures)


def _first_and_last_seen(source: Mentions, times: Numbers, row: Numbers, size: int) -> dict[str, Numbers]:
    """Return the first and last day of each of `size` rows, given each post's time and each mention's row."""
    day = periods_of(times, "day")[source.post]
    dated = ~source.reposts[source.post] & (day != UNDATED)
    last = np.full(size, UNDATED)
    np.maximum.at(last, row[dated], day[dated])
    first = last.copy()
    np.minimum.at(first, row[dated], day[dated])
    return {"first_seen": first, "last_seen": last}


def _corrected(source: Mentions, audit: Audit, rows: _Rows, mentions: Numbers) -> NDArray[np.float64]:
    """Estimate each row's true mentions, with the ends of the interval. A row with no sample gets NaN."""
    own = np.flatnonzero(~source.reposts[audit.post])
    row = rows.of(audit)[own]
    by_row = own[np.argsort(row, kind="stable")]
    starts = np.concatenate([[0], rows.tally(row).cumsum()])
    estimates = np.full((len(mentions), 3), np.nan)
    for at in np.unique(row[audit.verdict[own] != UNJUDGED]).tolist():
        spans = by_row[starts[at] : starts[at + 1]]
        accepted, missed = audit.verdict[spans[~audit.missed[spans]]], audit.verdict[spans[audit.missed[spans]]]
        if estimate := true_mentions(accepted, missed):
            # A mention that the review added was never a candidate, so the samples do not cover it.
            added = max(mentions[at] - (accepted != REJECTED).sum() - (missed == ACCEPTED).sum(), 0)
            estimates[at] = added + np.array([round(estimate.value), floor(estimate.low), ceil(estimate.high)])
    return estimates


def first_in_post(source: Mentions) -> Flags:
    """Flag each mention that is the first of its name in its post."""
    flags = np.zeros(len(source.post), np.bool_)
    flags[np.unique(source.post * len(source.names) + source.name, return_index=True)[1]] = True
    return flags


def pair_counts(left: Numbers, right: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Return the distinct pairs in two columns of non-negative integers, sorted, and how often each occurs."""
    width = int(right.max(initial=0)) + 1
    pairs, counts = np.unique(left * width + right, return_counts=True)
    return pairs // width, pairs % width, counts


def places_in_group(groups: Numbers) -> Numbers:
    """Return, for each item, how many items of its group come before it."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
