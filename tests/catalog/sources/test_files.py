"""Small catalog files as users bring them, each with its names or with what it must find."""

import json
from pathlib import Path

import pytest

from namedrop import Catalog, Recognizer

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "files.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_catalog_file(case):
    catalog = Catalog.load(HERE / "files" / case["file"], type=case.get("type"))
    if "names" in case:
        assert sorted(entry.name for entry in catalog) == case["names"]
    else:
        find = Recognizer(catalog).find
        assert {post: [entity.text for entity in find(post).entities] for post in case["find"]} == case["find"]
