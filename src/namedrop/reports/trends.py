"""Names over time, those that are rising, and those that occur together."""

from math import log
from typing import NamedTuple

import numpy as np

from namedrop.reports.counts import pair_counts
from namedrop.reports.mentions import UNDATED, Numbers
from namedrop.reports.periods import are_plain_dates, periods_of

MAX_PERIODS = 1_000
MAX_NAMES_TOGETHER = 20
"""A post with more names is a list, and its pairs mean little."""

_LONGEST_SPAN = {"hour": 72, "day": 180, "week": 210, "month": MAX_PERIODS}
_MOST_RECENT = {"hour": 6, "day": 7, "week": 4, "month": 3}

_DAY = 86_400
_FEWEST_FOR_USUAL_GAP = 8
_USUAL_GAP_QUANTILE = 0.9
_PLACEHOLDER_DATE_GAP = 20 * 365 * _DAY

_FEWEST_RISING_POSTS = 3
_LEAST_GROWTH = 1.5
_LEAST_SURPRISE = 4
"""About the 95% point of chi-squared with one degree of freedom."""


class Timeline(NamedTuple):
    """The periods of a chart, and the period of each post."""

    unit: str
    periods: Numbers
    """Consecutive."""
    place: Numbers
    """For each post, its index in `periods`, or -1."""

    @property
    def recent(self) -> int:
        """How many periods at the end count as recent."""
        return max(1, min(len(self.periods) // 4, _MOST_RECENT[self.unit]))

    def tally(self, posts: Numbers) -> Numbers:
        """Count these posts in each period."""
        return np.bincount(self.place[posts] + 1, minlength=len(self.periods) + 1)[1:]


class Rise(NamedTuple):
    """A name whose share of posts has grown."""

    name: int
    before: int
    recent: int
    """Posts, as is `before`."""
    factor: float | None
    """How many times its share of posts has grown. None for a new name."""


class SharedPosts(NamedTuple):
    """Pairs of names, with the lower number in `one`, and how many posts each pair shares."""

    one: Numbers
    other: Numbers
    posts: Numbers


def timeline(times: Numbers, unit: str | None) -> Timeline:
    """Assign the posts to consecutive periods, without the outlying dates. With no `unit`, choose one that fits."""
    dated = np.sort(times[times != UNDATED])
    if not len(dated):
        return Timeline(unit or "day", dated, np.full(len(times), -1))
    ends = _without_outliers(dated)[[0, -1]]
    if unit is None:
        units = [each for each in _LONGEST_SPAN if each != "hour" or not are_plain_dates(times)]
        unit = next((each for each in units if np.ptp(periods_of(ends, each)) < _LONGEST_SPAN[each]), "month")
    first, last = periods_of(ends, unit).tolist()
    first = max(first, last + 1 - MAX_PERIODS)
    periods = periods_of(times, unit).clip(first - 1, last + 1)
    return Timeline(unit, np.arange(first, last + 1), np.where(periods > last, -1, periods - first))


def _without_outliers(dated: Numbers) -> Numbers:
    """Drop the few sorted times at either end that a long gap separates from the rest.

    One from 1970 would squeeze the others into one bar, and one from next week would be all that counts as recent.
    """
    # An unknown date is often stored as 1970 or 1900, and in more than a few posts.
    dated = _trimmed(dated, len(dated) // 3, _PLACEHOLDER_DATE_GAP)
    if len(dated) < _FEWEST_FOR_USUAL_GAP:
        return dated
    few = max(1, len(dated) // 100)
    moments = np.unique(dated[few:-few])
    gaps = moments[1:] - moments[:-1]
    usual_gap = float(np.quantile(gaps, _USUAL_GAP_QUANTILE)) if len(gaps) else 0
    # However busy the posts, a quiet night is not a long gap.
    pause = min(max(int(gaps.sum()) // 4, _DAY), 3 * _DAY)
    return _trimmed(dated, few, max(4 * usual_gap, pause))


def _trimmed(dated: Numbers, most: int, longest_gap: float) -> Numbers:
    """Cut up to `most` sorted times off each end, at the innermost gap that is too long."""
    cuts = np.flatnonzero(np.diff(dated) > longest_gap) + 1
    return dated[cuts[cuts <= most].max(initial=0) : cuts[cuts >= len(dated) - most].min(initial=len(dated))]


def rising(names: Numbers, places: Numbers, totals: Numbers, recent: int) -> list[Rise]:
    """Return the names whose share of posts grew by more than chance explains, the most significant first.

    `names` and `places` have an item for each name in each post, and `totals` has the posts of each period.
    """
    cut = len(totals) - recent
    all_before, all_recent = int(totals[:cut].sum()), int(totals[cut:].sum())
    if not (all_before and all_recent and len(names)):
        return []
    size = int(names.max()) + 1
    before = np.bincount(names[(places >= 0) & (places < cut)], minlength=size)
    now = np.bincount(names[places >= cut], minlength=size)
    tested = np.flatnonzero(before + now >= _FEWEST_RISING_POSTS)
    seen = np.stack([before[tested], now[tested]])
    sizes = np.array([[all_before], [all_recent]])
    pooled = seen.sum(0) / sizes.sum()
    observed, expected = np.concatenate([seen, sizes - seen]), np.concatenate([sizes * pooled, sizes * (1 - pooled)])
    # Dunning's log-likelihood ratio. The threshold rises with the number of names, or some would pass it by luck.
    surprise = 2 * (observed * np.log(observed.clip(1e-9) / expected.clip(1e-9))).sum(0)
    seen_before, seen_now = seen
    grew = (seen_now >= _FEWEST_RISING_POSTS) & (seen_now / all_recent >= _LEAST_GROWTH * seen_before / all_before)
    sure = np.flatnonzero(grew & (surprise > _LEAST_SURPRISE + 2 * log(len(tested) or 1)))
    rises = []
    for name in tested[sure[np.argsort(-surprise[sure], kind="stable")]].tolist():
        was, has = int(before[name]), int(now[name])
        rises.append(Rise(name, was, has, round(has / all_recent / (was / all_before), 1) if was else None))
    return rises


def together(posts: Numbers, names: Numbers) -> SharedPosts:
    """Count the posts that each pair of names shares, and return the pairs with the most first.

    The arguments have one item for each name in each post, in order of post.
    """
    short = np.bincount(posts)[posts] <= MAX_NAMES_TOGETHER
    posts, names = posts[short], names[short]
    lows, highs = [names[:0]], [names[:0]]
    for distance in range(1, MAX_NAMES_TOGETHER):
        same = np.flatnonzero(posts[distance:] == posts[:-distance])
        lows.append(np.minimum(names[same], names[same + distance]))
        highs.append(np.maximum(names[same], names[same + distance]))
    low, high, counts = pair_counts(np.concatenate(lows), np.concatenate(highs))
    order = np.argsort(-counts, kind="stable")
    return SharedPosts(low[order], high[order], counts[order])
