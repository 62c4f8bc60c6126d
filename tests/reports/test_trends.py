from collections import Counter
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from namedrop.reports.trends import MAX_PERIODS, rising, timeline, together

DAY = 86_400


def test_the_unit_suits_the_dates_and_strays_are_left_off():
    start = 19_000 * DAY + 5
    for days, unit in ((2, "hour"), (90, "day"), (900, "week"), (9000, "month")):
        line = timeline(np.append(np.linspace(start, start + days * DAY, 500).astype(np.int64), 2**37), None)
        assert (line.unit, line.place[0], line.place[-2], line.place[-1]) == (unit, 0, len(line.periods) - 1, -1)
    assert len(timeline(np.array([0, 9000 * DAY]), "day").periods) == MAX_PERIODS


def test_strays_are_left_off_few_posts_too_and_a_quiet_day_is_no_stray():
    def days_charted(*days):
        return len(timeline((np.array(days) * DAY).astype(np.int64), "day").periods)

    ten = range(19_000, 19_010)
    assert days_charted(*ten, 19_019) == days_charted(0, *ten) == days_charted(0, 0, 0, *ten) == 10
    assert days_charted(*[19_000] * 500, 19_001) == 2
    assert days_charted(*range(19_000, 19_071, 7)) == 71
    assert days_charted(19_000, 19_001, 19_002, 19_100) == 101  # too few to tell what is usual


def test_rising_is_about_share_and_not_about_volume():
    totals = np.array([100, 1000])
    names = np.repeat([0, 0, 1, 1, 2, 3], [10, 100, 2, 200, 90, 3])
    places = np.repeat([0, 1, 0, 1, 1, 1], [10, 100, 2, 200, 90, 3])
    assert rising(names, places, totals, 1) == [(1, 2, 200, 10.0), (2, 0, 90, None)]


def test_nothing_rises_by_chance():
    chance = np.random.default_rng(0)
    names, places = chance.integers(2000, size=40_000), chance.integers(28, size=40_000)
    assert rising(names, places, np.bincount(places), 7) == []


@given(st.lists(st.sets(st.integers(0, 6)), max_size=12))
def test_pairs_equal_a_plain_recount(posts):
    rows = np.array([(post, name) for post, names in enumerate(posts) for name in names], np.int64).reshape(-1, 2)
    found = {(low, high): times for low, high, times in zip(*together(*rows.T), strict=True)}
    assert found == Counter(pair for names in posts for pair in combinations(sorted(names), 2))
