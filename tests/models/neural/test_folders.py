"""Model folders that earlier releases wrote, or that do not fit this one."""

import json
import shutil
from pathlib import Path

import pytest

from namedrop import Catalog, NamedropError, Recognizer

VERSION_1 = Path(__file__).with_name("version-1")
ACCURATE = Path(__file__).parents[3] / "accurate" / "namedrop_accurate" / "model"


def test_a_version_1_network_tags_as_it_did():
    results = Recognizer(model=VERSION_1).tag_many(["ran out of fenadol", "took two zorvex for the pain"])
    assert [entity[2:4] for result in results for entity in result.entities] == [
        ("fenadol", "DRUG"),
        ("zorvex", "DRUG"),
    ]


def test_a_version_1_network_finds_with_the_default_decision_stage():
    recognizer = Recognizer(Catalog(["The Grand Budapest Hotel", "Up"], type="film"), model=VERSION_1)
    found = recognizer.find("we stayed up to watch The Grand Budapest Hotel").entities
    assert [mention.text for mention in found] == ["The Grand Budapest Hotel"]


@pytest.mark.parametrize("follows", [None, "00000000"])
def test_an_accurate_model_refuses_another_default_model(tmp_path, follows):
    folder = shutil.copytree(ACCURATE, tmp_path / "model")
    manifest = json.loads((folder / "model.json").read_text())
    manifest["settings"]["follows"] = follows
    (folder / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(NamedropError, match="another release's default model"):
        Recognizer(model=folder)
