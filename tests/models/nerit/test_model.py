import json
import pickle
from itertools import pairwise, product

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Catalog, NamedropError, Recognizer
from namedrop.cli.main import main
from namedrop.labels.example import Example, Judgement
from namedrop.text.span import Span
from namedrop.training.nerit.train import Settings, train_nerit

PEOPLE = ["Ana", "Bo Li", "Carla", "Dmitri", "Eve Marie Lund", "Farid", "Gus"]
FILMS = ["Heat", "Up", "Cold Harbour", "Frozen", "Night Train", "Zero", "Paper Moons"]


def example(person, film):
    text = f"my friend {person} watched {film} yesterday"
    return Example(text, (Span(10, 10 + len(person), "PER"), Span(text.index(film), len(text) - 10, "movie")))


EXAMPLES = [example(*pair) for pair in product(PEOPLE, FILMS)]
EXAMPLES += [Example(f"the {film.lower()} outside is too much") for film in FILMS] + [Example("")]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def found(result):
    return [(entity.text, entity.type) for entity in result.entities]


@pytest.fixture(scope="module", params=["bio", "bilou"])
def folder(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("nerit") / "model"
    train_nerit(EXAMPLES, Settings(scheme=request.param)).save(path)
    return path


@pytest.fixture
def labels(tmp_path):
    records = ({"text": each.text, "label": [span[:3] for span in each.spans]} for each in EXAMPLES)
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, records)))
    return tmp_path / "labels.jsonl"


def test_unseen_names_are_tagged_from_context(folder):
    recognizer = pickle.loads(pickle.dumps(Recognizer(model=folder)))
    result = recognizer.tag("my friend Olga watched Red Sky yesterday")
    assert found(result) == [("Olga", "PER"), ("Red Sky", "movie")]
    assert all(0.5 <= entity.score <= 1 for entity in result.entities)


def test_find_accepts_candidates_tagged_as_their_kind(folder):
    recognizer = Recognizer(Catalog(["Heat", "Carla"], type="film"), model=folder)
    post = "my friend Carla watched Heat yesterday"
    assert found(recognizer.find(post)) == [("Heat", "film")]
    assert found(recognizer.tag(post)) == [("Carla", "PER"), ("Heat", "film")]
    assert found(recognizer.find("the heat outside is too much")) == []
    assert found(Recognizer(["Carla"], model=folder).find(post)) == [("Carla", "name")]


@given(st.lists(st.lists(st.sampled_from(["friend ", "Ana", " watched ", "#Up", "\ud800", "北", " "])).map("".join)))
def test_results_are_sound_and_free_of_their_batch(folder, posts):
    recognizer = Recognizer(["Up"], model=folder)
    for post, result in zip(posts, recognizer.tag_many(posts), strict=True):
        assert result.entities == recognizer.tag(post).entities
        assert all(entity.text == post[entity.start : entity.end] != "" for entity in result.entities)
        assert all(one.end <= other.start for one, other in pairwise(result.entities))


def test_partial_labels_and_mentions_teach_only_what_they_say(tmp_path):
    silent = [Example(each.text, each.spans[:1], complete=False) for each in EXAMPLES] * 3
    judged = [
        Example(each.text, each.spans[:1], (Judgement(*each.spans[1][:2], "film", True),)) for each in EXAMPLES[:49]
    ]
    train_nerit(judged + silent).save(tmp_path / "model")
    assert found(Recognizer(model=tmp_path / "model").tag(EXAMPLES[0].text)) == [("Ana", "PER"), ("Heat", "WORK")]
    with pytest.raises(NamedropError, match="no post has all its entities marked"):
        train_nerit(silent)


def test_a_long_post_is_learned_whole(tmp_path):
    text = "we met Ana Lund there " * 100
    spans = tuple(Span(at + 7, at + 15, "PER") for at in range(0, len(text), 22))
    train_nerit([Example(text, spans)]).save(tmp_path / "model")
    assert found(Recognizer(model=tmp_path / "model").tag(text)) == [("Ana Lund", "PER")] * 100


def test_the_command_trains_the_same_model_twice_and_evaluate_runs_it(tmp_path, labels):
    for name in "ab":
        result = run("train", labels, "-o", tmp_path / name, "--engine", "nerit", "--ngrams", 3, "--no-position")
        assert result.exit_code == 0, result.output
    manifest, again = (json.loads((tmp_path / name / "model.json").read_text()) for name in "ab")
    assert manifest == again
    templates = {"token": True, "ngrams": 3, "context": 1, "length": True, "position": False}
    assert manifest["settings"]["templates"] == templates
    assert json.loads(run("evaluate", labels, "--model", tmp_path / "a", "--json").stdout)["f1"] == 1


def test_dev_posts_are_scored_and_kept_out_of_training(tmp_path, labels):
    (tmp_path / "dev").write_text(labels.read_text().splitlines()[0])
    result = run("train", labels, "-o", tmp_path / "model", "--engine", "nerit", "--dev", tmp_path / "dev")
    assert "Left out 1 " in result.stderr
    assert result.stdout.splitlines()[-1].split() == ["all", "100.0", "100.0", "100.0", "2", "2"]


def test_weights_that_do_not_fit_the_manifest_are_refused(tmp_path):
    train_nerit(EXAMPLES).save(tmp_path / "model")
    manifest = tmp_path / "model" / "model.json"
    manifest.write_text(manifest.read_text().replace('"bilou"', '"bio"'))
    with pytest.raises(NamedropError, match="damaged"):
        Recognizer(model=tmp_path / "model")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--ngrams", 3], 2, "--ngrams has no use with --engine neural"),
        (["--engine", "nerit", "--base", "x"], 2, "--base has no use"),
        (["--engine", "targetable"], 2, "add --catalog"),
        (["--engine", "nerit", "--context", 99], 1, "from 0 to 20"),
        (["--engine", "nerit", "--cost", "nan"], 1, "above 0"),
        (["--engine=nerit", "--no-token", "--ngrams=0", "--context=0", "--no-length", "--no-position"], 1, "is off"),
    ],
)
def test_wrong_options_write_nothing(tmp_path, labels, arguments, status, message):
    result = run("train", labels, "-o", tmp_path / "model", *arguments)
    assert (result.exit_code, message in result.stderr) == (status, True), result.output
    assert not (tmp_path / "model").exists()


def test_a_folder_with_other_files_is_never_replaced(tmp_path, labels):
    assert "not a model's" in run("train", labels, "-o", tmp_path, "--engine", "nerit").stderr
    assert labels.exists()
