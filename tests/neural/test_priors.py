import pytest

from namedrop import Catalog, Entry
from namedrop.models.base import Query
from namedrop.models.neural.priors import PRIORS, priors_of


def priors(text, entries, year=None, *, large=True, logit=0.0):
    matcher = Catalog(entries).matcher()
    query = Query(*matcher.candidates([text])[0], year, matcher.entry, large)
    [found] = priors_of([query], [logit])
    assert set(found) <= set(PRIORS)
    return list(found)


@pytest.mark.parametrize(
    ("released", "posted", "expected"),
    [
        ([2021], 2021, ["new"]),
        ([2021], 2020, ["new"]),
        ([1950, 2021], 2022, ["new"]),
        ([2021], None, []),
        ([2021], 2012, ["not out"]),
        ([1984, 2021], 2012, []),
        ([1950], None, ["old"]),
        ([1950, None], 2012, []),
        ([None], 2012, []),
    ],
)
def test_a_title_is_as_new_as_its_newest_entry(released, posted, expected):
    entries = [Entry("Heat", type="film", year=year) for year in released]
    assert priors("saw Heat", entries, posted) == ["many titles, everyday word", *expected]


def test_age_and_typos_count_only_in_a_long_list():
    entries = [Entry("Interstellar", type="film", year=2014)]
    assert priors("saw Intersteller", entries, 2014) == ["many titles, rare word", "typo", "new"]
    assert priors("saw Intersteller", entries, 2014, large=False) == ["titles, rare word"]


def test_a_hopeless_candidate_gets_no_help():
    assert priors("saw Heat", [Entry("Heat", type="film", year=2014)], 2014, logit=-12.0) == []
