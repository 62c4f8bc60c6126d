"""What the decision stage is told of a candidate. The network's beliefs are made up here."""

import numpy as np
import pytest

from namedrop import Catalog, Entry
from namedrop.models.base import Query
from namedrop.models.decision.features import FEATURES, Beliefs, describe
from namedrop.models.decision.stage import Decision
from namedrop.text.span import NAME_TYPES
from namedrop.training.neural.decision import fit_decision


def features(text, entries, year=None, *, kind="film", types=NAME_TYPES):
    """Return the features of the post's last candidate, by name."""
    matcher = Catalog(entries, type=kind).matcher()
    query = Query(*matcher.candidates([text])[0], year, matcher)
    count = len(query.candidates)
    tags = np.full((count, 4, 2 * len(types) + 1), 0.05, np.float32)
    rows = describe([query], Beliefs(np.ones(count, np.float32), np.ones(count, np.float32), tags), types)
    return dict(zip(FEATURES, rows[-1].tolist(), strict=True))


@pytest.mark.parametrize(
    ("released", "posted", "expected"),
    [
        ([2021], 2021, (1, 0, 0)),
        ([1950, 2021], 2022, (1, 0, 0)),
        ([2021], None, (0, 0, 0)),
        ([2021], 2012, (0, 1, 0)),
        ([1940], None, (0, 0, 1)),
        ([1940, None], 2012, (0, 0, 0)),
    ],
)
def test_a_title_is_as_new_as_its_newest_entry(released, posted, expected):
    found = features("saw Heat", [Entry("Heat", year=year) for year in released], posted)
    assert (found["age.is_new"], found["age.is_not_out"], found["age.oldness"]) == expected


def test_a_long_rare_title_is_less_likely_by_chance_than_a_long_ordinary_one():
    rare, ordinary = "a short history of nearly everything", "the end of the world"
    assert features(rare, [rare])["rarity.phrase_zipf"] < -2 < 2 < features(ordinary, [ordinary])["rarity.phrase_zipf"]


@pytest.mark.parametrize(
    ("text", "feature"),
    [
        ("buy $heat now", "marks.is_cashtag"),
        ('saw "heat" now', "marks.is_quoted"),
        ("saw **heat** now", "marks.is_quoted"),
        ("best:\n- heat\n- ronin", "marks.is_list_item"),
        ("saw Heat (1995)", "marks.is_before_year"),
        ("saw #HeatWave", "whole.next_is_in_hashtag"),
        ("saw Miami Heat", "whole.previous_is_capitalized"),
        ("saw Heat with Pacino", "columns.has_associate"),
        ("So. Heat is on", "case.opens_sentence"),
    ],
)
def test_a_feature_holds_only_where_its_evidence_is(text, feature):
    entries = [Entry("Heat", meta={"cast": "Al Pacino, Val Kilmer", "genre": "crime"})]
    assert features(text, entries)[feature] == 1
    assert features("a crime in the heat of it", entries)[feature] == 0


def test_another_first_name_is_a_stranger_and_a_pet_name_is_not():
    def likeness(text):
        return features(text, ["Bernard Sanders"], kind="person")["whole.previous_likeness_to_name"]

    assert likeness("with Colonel Sanders") == 0
    assert likeness("with Bernie Sanders") == 1


def test_a_fuller_name_elsewhere_supports_a_short_form():
    fuller = "company.is_named_more_fully"
    assert features("Rand Paul spoke. Then Paul left", ["Rand Paul"], kind="person")[fuller] == 1
    assert features("Then Paul left", ["Rand Paul"], kind="person")[fuller] == 0


def test_a_tagger_of_other_types_is_no_evidence():
    assert features("saw Heat", ["Heat"])["context.first_is_name"] > 0
    assert features("saw Heat", ["Heat"], types=["DRUG"])["context.first_is_name"] == 0


@pytest.fixture(scope="module")
def decision():
    """A stage fitted to rows where only the context and a cashtag matter."""
    rng = np.random.default_rng(0)
    rows = np.zeros((20_000, len(FEATURES)))
    rows[:, FEATURES.index("context.logit")] = logits = rng.normal(0, 2, len(rows))
    rows[:, FEATURES.index("marks.is_cashtag")] = signs = rng.random(len(rows)) < 0.3
    truths = rng.random(len(rows)) < 1 / (1 + np.exp(-logits - 4 * signs))
    return fit_decision(rows, truths.astype(float), np.ones(len(rows)), seed=0)


def cashtag_in_poor_context():
    row = np.zeros((1, len(FEATURES)))
    row[0, [FEATURES.index("context.logit"), FEATURES.index("marks.is_cashtag")]] = -3, 1
    return row


def test_a_fitted_stage_gives_the_true_odds_and_keeps_them_on_disk(decision, tmp_path):
    decision.save(tmp_path / "decision.json")
    assert Decision.load(tmp_path / "decision.json").logits(cashtag_in_poor_context()) == pytest.approx([1], abs=0.5)


def test_reasons_name_what_moved_the_score(decision):
    [reasons] = decision.reasons(cashtag_in_poor_context())
    assert reasons.favouring == ("a sign or punctuation marks it as a name",)
    assert reasons.against == ("the words around it do not suggest this kind of name",)
