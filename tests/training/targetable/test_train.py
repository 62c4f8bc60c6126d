"""Training, and the trained folder behind a recognizer."""

import json
import pickle
import subprocess
import sys
from datetime import datetime
from itertools import product

import pytest
from click.testing import CliRunner

from namedrop import Catalog, Entry, NamedropError, Post, Recognizer
from namedrop.cli import evaluate, find, train
from namedrop.labels.example import Example, Judgement
from namedrop.models.targetable.features import FEATURE_GROUPS, Describer
from namedrop.models.targetable.hashtags import Lexicon
from namedrop.text.span import Span
from namedrop.training.targetable.samples import collect_samples
from namedrop.training.targetable.train import train_targetable
from namedrop.training.targetable.vectors import train_neighbours

NAMES = ["frozen", "heat", "gravity", "rush", "drive", "cars"]
CATALOG = Catalog(NAMES, type="film")
AS_FILM = ["just watched {} tonight", "we watched {} at cinema", "going to see {} tonight", "i watched {} again"]
AS_WORD = ["this {} outside hurts", "all this {} hurts me", "so much {} outside today", "hate this {} today"]


def labelled(template, name, is_film):
    start = template.index("{")
    return Example(template.format(name), (Span(start, start + len(name), "film"),) * is_film)


EXAMPLES = [labelled(template, name, template in AS_FILM) for template, name in product(AS_FILM + AS_WORD, NAMES)]


def names(result):
    return [entity.text for entity in result.entities]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("targetable") / "model"
    train_targetable(EXAMPLES, CATALOG, folder)
    return folder


def test_a_name_added_after_training_is_judged_by_its_context(folder):
    recognizer = Recognizer(Catalog(NAMES, type="film"), model=folder)
    recognizer.catalog.add("Snow", type="film")
    assert names(recognizer.find("just watched snow tonight")) == ["snow"]
    assert names(recognizer.find("all this snow hurts me")) == []
    assert recognizer.tag("just watched snow tonight").entities == recognizer.find("just watched snow tonight").entities
    assert names(recognizer.tag("")) == []


def test_results_do_not_depend_on_the_batch_or_the_process(folder):
    recognizer = Recognizer(CATALOG, model=folder, explain=True)
    posts = [Post(example.text, "1") for example in EXAMPLES[::5]]
    copy = pickle.loads(pickle.dumps(recognizer))
    assert list(recognizer.find_many(posts)) == [copy.find(post) for post in posts]


def test_training_is_repeatable(folder, tmp_path):
    train_targetable(EXAMPLES, CATALOG, tmp_path / "again")
    assert (tmp_path / "again/weights.json").read_bytes() == (folder / "weights.json").read_bytes()


def test_running_needs_no_training_library(folder):
    script = (
        "import sys, namedrop; namedrop.Recognizer(['heat'], model=sys.argv[1]).find('we watched heat');"
        "print(sorted({'torch', 'sklearn', 'gensim', 'spacy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, folder], text=True).strip() == "[]"


def test_a_model_that_leans_on_dates_still_reads_posts_without_one(tmp_path):
    old = ["snow", "rain", "traffic", "noise", "wind", "fog"]
    catalog = Catalog([*(Entry(name, year=2014) for name in NAMES), *(Entry(name, year=1990) for name in old)])
    examples = [labelled(template, name, True) for template, name in product(AS_FILM, NAMES)]
    examples += [labelled(template, name, False) for template, name in product(AS_WORD, old)]
    train_targetable(examples, catalog, tmp_path / "model", features=FEATURE_GROUPS[:2], year=2014)
    recognizer = Recognizer(catalog, model=tmp_path / "model")
    dated = [recognizer.find(Post(name, created_at=datetime(2014, 5, 1))) for name in ("heat", "snow")]
    assert list(map(names, dated)) == [["heat"], []]
    assert names(recognizer.find("just watched snow tonight")) == ["snow"]


def test_model_4_trains_and_runs(tmp_path):
    pytest.importorskip("en_core_web_sm")
    train_targetable(EXAMPLES, CATALOG, tmp_path / "model", features=FEATURE_GROUPS)
    recognizer = Recognizer(["snow"], model=tmp_path / "model")
    assert list(map(names, recognizer.find_many(["i watched snow again", "hate this snow today"]))) == [["snow"], []]


@pytest.mark.parametrize(
    ("example", "verdicts"),
    [
        (Example("the heat", (Span(0, 8, "MovieTitle"),)), [True]),
        (Example("the heat", (Span(4, 8, "WORK"),)), [True]),
        (Example("the heat", (Span(4, 8, "my-label"),)), [True]),
        (Example("the heat", (Span(4, 8, "ORG"),)), [False]),
        (Example("the heat", (Span(4, 8, "book"),)), [False]),
        (Example("the heat wave", (Span(4, 13, "film"),)), [False]),
        (Example("the heat"), [False]),
        (Example("the heat", complete=False), []),
        (Example("the heat", complete=False, rejected=(Span(4, 8, "movie"),)), [False]),
        (Example("the heat", complete=False, rejected=(Span(4, 8, "ORG"),)), []),
        (Example("see #heat", unlabelled=((4, 9),)), []),
        (Example("heat or cars", judgements=(Judgement(0, 4, "film", True),), complete=False), [True]),
        (Example("heat or cars", judgements=(Judgement(8, 12, "name", False),), complete=False), [False]),
    ],
)
def test_labels_become_verdicts(example, verdicts):
    samples = collect_samples([example], CATALOG, Describer(FEATURE_GROUPS[:1], Lexicon({})), None)
    assert [sample.is_mention for sample in samples] == verdicts


@pytest.mark.parametrize(
    ("examples", "features", "message"),
    [
        ([], ["ngram"], "no labelled mention"),
        ([labelled(AS_WORD[0], "heat", False)], ["ngram"], "no labelled mention"),
        ([labelled(AS_FILM[0], "heat", True)], ["ngram"], "ordinary words"),
        (EXAMPLES, ["ngram", "colour"], "choose from"),
        (EXAMPLES, [], "choose from"),
    ],
)
def test_what_cannot_be_learned_is_named(tmp_path, examples, features, message):
    with pytest.raises(NamedropError, match=message):
        train_targetable(examples, CATALOG, tmp_path / "model", features=features)
    assert not list(tmp_path.iterdir())


def test_too_little_text_for_vectors_still_gives_a_model(tmp_path):
    train_targetable([EXAMPLES[0], EXAMPLES[-1]], CATALOG, tmp_path / "model")
    assert names(Recognizer(CATALOG, model=tmp_path / "model").find(EXAMPLES[0].text)) == ["frozen"]


def test_vectors_have_phrases_and_ten_neighbours_in_order():
    texts = [f"w{number % 150} new york w{number * 7 % 150}" for number in range(15)]
    texts += [f"w{number % 400} w{number * 7 % 397}" for number in range(2000)]
    near = train_neighbours(texts, Lexicon({})).of("new_york")
    assert len(near) == 10
    assert "new_york" not in dict(near)
    assert [cosine for _, cosine in near] == sorted(dict(near).values(), reverse=True)


def test_the_command_trains_finds_and_evaluates(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = ({"text": each.text, "entities": [span._asdict() for span in each.spans]} for each in EXAMPLES)
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, records)))
    (tmp_path / "films.txt").write_text("\n".join(NAMES))

    def run(command, *arguments):
        result = CliRunner().invoke(command, [*arguments, "--catalog", "films.txt", "--type", "film"])
        assert result.exit_code == 0, result.output
        return result.stdout

    run(train.command, "labels.jsonl", "--engine", "targetable", "--features", "orthographic,ngram", "-o", "judge")
    found = json.loads(run(find.command, "--text", "we watched heat again", "--model", "judge"))
    assert [entity["text"] for entity in found["entities"]] == ["heat"]
    assert run(evaluate.command, "labels.jsonl", "--model", "judge").split()[-3:] == ["100.0", "24", "24"]
