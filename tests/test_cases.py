"""The shared cases, end to end on the shipped model."""

import json
from pathlib import Path

import pytest

from namedrop import Catalog, Entry, Recognizer
from namedrop.text.span import NAME_TYPES


def read_cases(file):
    lines = (Path(__file__).parent / "cases" / file).read_text(encoding="utf-8").strip().split("\n")
    return [json.loads(line) for line in lines]


CASES = read_cases("posts.jsonl")
MENTIONS = read_cases("mentions.jsonl")


def mentions(case, catalog=None):
    if catalog is None:
        entries = [Entry(**entry) if isinstance(entry, dict) else entry for entry in case["catalog"]]
        catalog = Catalog(entries, type=case["type"])
    return [case["text"][entity.start : entity.end] for entity in Recognizer(catalog).find(case["text"]).entities]


@pytest.mark.parametrize("case", CASES, ids=[f"{number}-{case['kind']}" for number, case in enumerate(CASES)])
def test_case(case):
    if "catalog" in case:
        assert mentions(case) == case["expected"]
    else:
        entities = Recognizer().tag(case["text"]).entities
        entities = [entity for entity in entities if entity.type in ("PERSON", "ORGANIZATION", "LOCATION")]
        assert [case["text"][entity.start : entity.end] for entity in entities] == case["expected"]


@pytest.fixture(scope="module")
def wrong_mentions(data):
    cases = [case for case in MENTIONS if "type" in case]
    files = {(case["catalog_file"], case["type"]) for case in cases if "catalog_file" in case}
    catalogs = {file: Catalog.load(data / file, type=kind) for file, kind in files}
    return [
        case["text"] for case in cases if mentions(case, catalogs.get(case.get("catalog_file"))) != case["expected"]
    ]


def test_most_of_the_hard_mentions_are_right(wrong_mentions):
    assert len(wrong_mentions) <= 7, wrong_mentions


@pytest.mark.xfail(reason="the shipped model gets 48 of 55")
def test_nine_in_ten_of_the_hard_mentions_are_right(wrong_mentions):
    assert 10 * len(wrong_mentions) <= sum("type" in case for case in MENTIONS)


# The shipped model gets these wrong. Take one out when a model gets it right.
KNOWN_MISSES = {
    "X is down again for everyone",
    "advertisers keep leaving X",
    "day trip to Rothenburg ob der Tauber",
    "tornado warning for Tulsa, OK until 9pm",
    "new store opening in Muncie, IN next week",
    "ljubav je najlepša stvar na svetu",
}


def check_names(request, text, expected):
    if text in KNOWN_MISSES:
        request.applymarker(pytest.mark.xfail(reason="a known miss of the shipped model"))
    found = [entity.text for entity in Recognizer().tag(text).entities if entity.type in NAME_TYPES]
    assert found == expected


@pytest.mark.parametrize("case", [case for case in MENTIONS if "type" not in case], ids=lambda case: case["text"])
def test_hard_names(request, case):
    check_names(request, case["text"], case["expected"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("어제 서울에서 유재석을 봤다", ["서울", "유재석"]),
        ("明日は東京で会いましょう", ["東京"]),
        ("سافرت إلى مصر ولبنان", ["مصر", "لبنان"]),
        ("אני גר בישראל כבר שנתיים", ["ישראל"]),
        ("yarın Ankara'da olacağım", ["Ankara"]),
        ("we drove from **Denver** to __Austin__", ["Denver", "Austin"]),
        ("what a speech #ThankYouObama", ["Obama"]),
        ("ljubav je najlepša stvar na svetu", []),
    ],
)
def test_names_end_where_they_should(request, text, expected):
    check_names(request, text, expected)
