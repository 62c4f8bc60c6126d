"""The screen rejects a long catalog's hopeless candidates before the network runs."""

import pytest

from namedrop import Catalog
from namedrop.models.base import Query
from namedrop.models.decision.screen import Screen
from namedrop.models.neural.model import load_neural

FILLERS = [f"Zorvex Fenadol {number}" for number in range(600)]
LONG = Catalog(["Heat", "Crash", "Qwertania", *FILLERS], type="film")
SCREEN = Screen({"before watched": 300, "cinema": 600}, bias=-2.0, cutoff=0.0)


def query_of(text, catalog=LONG):
    matcher = catalog.matcher()
    return Query(*matcher.candidates([text])[0], None, matcher)


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("the Heat is on", [False]),
        ("we watched Heat after the Crash", [True, False]),
        ("Heat at the CINEMA", [True]),
        ("the Qwertania is on", [True]),
    ],
)
def test_the_words_nearby_decide_for_known_words_only(text, passes):
    assert SCREEN.passes(query_of(text)) == passes


@pytest.mark.parametrize("catalog", [Catalog(["Heat"], type="film"), Catalog(["Heat", *FILLERS], type="team")])
def test_short_lists_and_other_kinds_are_not_screened(catalog):
    assert SCREEN.passes(query_of("the Heat is on", catalog)) == [True]


def test_a_rejected_candidate_scores_zero_with_a_reason_and_its_post_is_not_read(monkeypatch):
    model = load_neural("default")
    model.screen = SCREEN
    queries = [query_of("we watched Heat after the Crash"), query_of("the Heat is on")]
    found, tagged = (model.predict(queries, tag=tag, explain=True) for tag in (False, True))
    assert [each.scores for each in found] == [each.scores for each in tagged]
    assert found[0].scores[0] > found[0].scores[1] == found[1].scores[0] == 0
    assert "these are ordinary words" in found[0].reasons[1].against
    monkeypatch.setattr(model, "_session", None)
    assert model.predict(queries[1:], tag=False)[0].scores == [0]


def test_it_reads_back_what_it_wrote(tmp_path):
    SCREEN.save(tmp_path / "screen.json")
    assert Screen.load(tmp_path / "screen.json") == SCREEN
