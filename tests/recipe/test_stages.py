"""A miniature run of the recipe."""

import json
import subprocess

import pytest
from encoders import write_encoder
from tokenizers import Tokenizer

from namedrop import Catalog, Recognizer
from namedrop.models.base import Query
from namedrop.models.cascade.model import Cascade, default_checksum
from namedrop.models.folder import DEFAULT_FOLDER, read_manifest
from namedrop.models.neural.model import NeuralModel, Tuning, load_neural, load_parts
from namedrop.text.span import NAME_TYPES
from namedrop.text.tokens import Tokens
from namedrop.training.neural.export import quantize, save_model
from namedrop.training.neural.pretrained import load_pretrained
from namedrop.training.neural.samples import Sample
from recipe.mentions import Sources
from recipe.plan import Plan
from recipe.stages import STAGES, run_stages
from recipe.start import START_COMMIT


def write_tiny_large(base, folder):
    network, vocabulary = load_pretrained(base, 2 * len(NAME_TYPES) + 1)
    graph = quantize(network, vocabulary, [Sample("we landed in Berlin".split())])
    save_model(folder, graph, network.config, NeuralModel(graph, vocabulary, NAME_TYPES, Tuning()))


def test_every_stage_runs_and_the_models_record_it(data, tmp_path):
    if subprocess.run(["git", "cat-file", "-e", START_COMMIT], cwd=DEFAULT_FOLDER, check=False).returncode:
        pytest.skip("this clone lacks the history")
    tokenizer = Tokenizer.from_file(str(DEFAULT_FOLDER / "tokenizer.json"))
    bases = (write_encoder(tmp_path / name, tokenizer, width) for name, width in (("a", 384), ("b", 32)))
    plan, work = Plan(*bases, scale=0.004, seed=3), tmp_path / "work"
    sources = Sources(data, plan)
    run_stages(["small", "large"], sources, work)
    assert read_manifest(work / "large")["settings"]["shape"]["width"] == 768
    write_tiny_large(plan.large_base, work / "large")
    run_stages(STAGES, sources, work)

    recognizer = Recognizer(Catalog(["Interstellar"], type="film"), model=work / "default")
    assert [entity.text for entity in recognizer.tag("we saw Interstellar in Berlin").entities] == [
        "Interstellar",
        "Berlin",
    ]
    default, accurate = (read_manifest(work / name)["settings"] for name in ("default", "accurate"))
    history = default["recipe"] | accurate["recipe"]
    assert set(history) == set(STAGES)
    assert {(record["seed"], record["scale"]) for record in history.values()} == {(3, 0.004)}
    assert accurate["follows"] == default_checksum(work / "default")
    cascade = Cascade(load_neural(work / "default"), *load_parts(work / "accurate", accurate))
    assert cascade.run([Query(Tokens("a b c"))], states=True).states.shape == (3, 32)


@pytest.mark.parametrize("folder", [DEFAULT_FOLDER, DEFAULT_FOLDER.parents[3] / "accurate/namedrop_accurate/model"])
def test_a_shipped_model_comes_from_a_whole_run_of_committed_code(folder):
    history = json.loads((folder / "model.json").read_bytes())["settings"]["recipe"]
    assert set(history) < set(STAGES)
    for record in history.values():
        assert (record["scale"], record["without"]) == (1, [])
        assert "dirty" not in record["commit"]
