"""The shared cases, end to end on the shipped model."""

import json
from pathlib import Path

import pytest

from namedrop import Catalog, Entry, Recognizer


def read_cases(file):
    lines = (Path(__file__).parents[1] / "cases" / file).read_text(encoding="utf-8").strip().split("\n")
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


def test_nine_in_ten_of_the_hard_mentions_are_right(data):
    cases = [case for case in MENTIONS if "type" in case]
    files = {(case["catalog_file"], case["type"]) for case in cases if "catalog_file" in case}
    catalogs = {file: Catalog.load(data / file, type=kind) for file, kind in files}
    wrong = [
        case["text"] for case in cases if mentions(case, catalogs.get(case.get("catalog_file"))) != case["expected"]
    ]
    assert 10 * len(wrong) <= len(cases), wrong
