"""Offsets, matching and long texts, end to end on the shipped model."""

import json
from pathlib import Path

import pytest

from namedrop import Catalog, Recognizer

LINES = (Path(__file__).parents[1] / "cases" / "posts.jsonl").read_text(encoding="utf-8").strip().split("\n")
CASES = [json.loads(line) for line in LINES]


@pytest.mark.parametrize("case", CASES, ids=[f"{number}-{case['kind']}" for number, case in enumerate(CASES)])
def test_case(case):
    if "catalog" in case:
        entities = Recognizer(Catalog(case["catalog"], type=case["type"])).find(case["text"]).entities
    else:
        entities = Recognizer().tag(case["text"]).entities
        entities = [entity for entity in entities if entity.type in ("PERSON", "ORGANIZATION", "LOCATION")]
    assert [case["text"][entity.start : entity.end] for entity in entities] == case["expected"]
