"""The shipped decision stage, through the recognizer."""

import pickle
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Catalog, Entry, Recognizer
from namedrop.results.table import mention_table
from namedrop.results.terminal import highlighted


def scores(entries, text, kind="name"):
    return [each.score for each, _ in Recognizer(Catalog(entries, type=kind), explain=True).find(text).candidates]


def test_a_long_list_makes_an_ordinary_word_less_likely():
    padding = [f"Zq{number}x" for number in range(5000)]
    assert scores(["Heat", *padding], "what about Heat", "film") < scores(["Heat"], "what about Heat", "film")


def test_an_entrys_own_columns_support_a_mention():
    text = "reading Room now, Donoghue is great"
    assert scores([Entry("Room", meta={"author": "Emma Donoghue"})], text, "book") > scores(["Room"], text, "book")


@pytest.mark.parametrize(("cell", "expected"), [("yes", ["gap", "tgp"]), ("TGP", ["tgp"]), ("no", [])])
def test_the_catalog_can_make_a_spelling_always_count(cell, expected):
    recognizer = Recognizer([Entry("Gap", type="brand", aliases=("TGP",), meta={"Always": cell})], threshold=1)
    assert [mention.text for mention in recognizer.find("mind the gap tgp").entities] == expected


def test_explaining_changes_no_score():
    entries = Catalog(
        ["Heat", "Happy", "Morning", "Interstellar", *(f"Zq{number}x" for number in range(600))], type="film"
    )
    text = "Good Morning and Happy birthday, we saw Interstellar"
    assert (
        Recognizer(entries, threshold=0).find(text).entities
        == Recognizer(entries, threshold=0, explain=True).find(text).entities
    )


def test_reasons_reach_every_output():
    result = Recognizer(Catalog(["Up", "Interstellar"], type="film"), explain=True).find("pick up Interstellar on dvd")
    rejected, accepted = pickle.loads(pickle.dumps(result)).candidates
    assert rejected.reasons_against
    assert accepted.reasons_for
    assert result.to_dict()["candidates"][0]["reasons_against"] == list(rejected.reasons_against)
    assert "against: " + "; ".join(rejected.reasons_against) in highlighted([result], color=False).decode()
    table = mention_table([result])
    assert table.rows[0][table.columns.index("reasons_for")] == "; ".join(accepted.reasons_for)


def test_alternatives_are_capped():
    namesakes = [Entry("Interstellar", id=str(number), type="film") for number in range(2000)]
    [mention] = Recognizer(namesakes, threshold=0).find("watched Interstellar").entities
    assert len(mention.alternatives) == 10


ODD_NAMES = [
    "C++",
    ".NET",
    "$U",
    "Paul Ryan",
    "A & B",
    "1917",
    "Köln",
    "مصر",
    "流浪地球",
    "The",
    "X",
    "ǅ ß",
    "Up!",
    "#1",
]
ODD_PIECES = [*ODD_NAMES, *"#@$.+-_&'/,\n \u200c\u0301\ud800", "&amp;", "lll", "s", "Help", "İ", "ᴀ", "2", "http://"]


@pytest.fixture(scope="module")
def odd_catalog():
    entries = [
        Entry(name, type=kind, meta={"ticker": "U", "by": "Ryan"}) for name in ODD_NAMES for kind in ("name", "person")
    ]
    return Recognizer(entries, explain=True, threshold=0)


@given(st.lists(st.sampled_from(ODD_PIECES), max_size=10).map("".join))
def test_any_text_gives_probabilities_and_whole_spans(odd_catalog, text):
    result = odd_catalog.find(text)
    assert all(0 <= each.score <= 1 and text[each.start : each.end] == each.text for each, _ in result.candidates)
    assert all(left.end <= right.start for left, right in pairwise(result.entities))
    assert tuple(entity for entity in odd_catalog.tag(text).entities if entity.entry) == result.entities
