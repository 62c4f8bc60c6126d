"""`namedrop train` reaches the other two engines."""

import json

import pytest
from click.testing import CliRunner

from namedrop.cli.main import main
from namedrop.evaluation.scores import Tally


def write_labels(path, names):
    posts = [(f"we watched {name} tonight", [[11, 11 + len(name), "movie"]]) for name in names]
    posts += [(f"so much {name.lower()} in here", []) for name in names]
    path.write_text("\n".join(json.dumps({"text": text, "entities": spans}) for text, spans in posts))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_labels(tmp_path / "train.jsonl", ["Heat", "Rain", "Smoke", "Noise"])
    write_labels(tmp_path / "dev.jsonl", ["Traffic"])
    (tmp_path / "names.txt").write_text("Heat\nRain\nSmoke\nNoise\nTraffic\n")


def test_targetable_trains_and_is_scored_on_mentions():
    options = "--engine targetable --catalog names.txt --type film --features orthographic,ngram --dev dev.jsonl"
    result = CliRunner().invoke(main, f"train train.jsonl -o judge {options}")
    assert result.stdout.splitlines()[-1].split() == ["all", "100.0", "100.0", "100.0", "1", "1"], result.output
    assert "add --catalog" in CliRunner().invoke(main, "evaluate dev.jsonl --model judge").stderr


def test_adapting_gets_its_options_and_shows_both_scores(monkeypatch):
    pytest.importorskip("torch")
    from unittest.mock import create_autospec

    from namedrop.training.neural import adapt

    after = Tally()
    after.add([(0, 1, "movie")], [(0, 1, "movie")])
    engine = create_autospec(adapt.adapt, return_value=adapt.Outcome(Tally(), after, 0.4))
    monkeypatch.setattr(adapt, "adapt", engine)
    result = CliRunner().invoke(main, "train train.jsonl -o mine --dev dev.jsonl --unlabelled names.txt --epochs 2")
    assert result.exit_code == 0, result.output
    (examples, output), options = engine.call_args
    assert (len(examples), output.name, len(options["dev"]), options["epochs"]) == (8, "mine", 2, 2)
    assert options["unlabelled"][0] == "Heat"
    assert result.stdout.index("Before") < result.stdout.index("After") < result.stdout.index("Threshold: 0.4")


def test_a_year_has_at_most_four_digits():
    result = CliRunner().invoke(main, ["train", "gold", "-o", "model", "--engine", "targetable", "--year", "20244"])
    assert (result.exit_code, "'--year'" in result.stderr) == (2, True)
