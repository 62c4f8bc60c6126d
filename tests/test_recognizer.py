"""The recognizer's logic. What the shipped weights answer is in models/test_shipped_model.py.

The tests here that ask for `shipped_model` check promises that the network must keep whatever its weights are.
"""

import itertools
import json
import multiprocessing
import pickle
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

import namedrop
from namedrop import Catalog, Entry, NamedropError, Post, Recognizer
from namedrop.models.folder import DEFAULT_FOLDER
from namedrop.training.written import read_written

FILMS = ["Frozen", "Up", "Heat", "Interstellar", "Toy Story", "Toy Story 2", "The Hobbit: The Desolation of Smaug"]


@pytest.fixture
def recognizer():
    return Recognizer(Catalog(FILMS, type="film"))


@pytest.fixture(scope="module")
def groups():
    return read_written("dev")[::4]


@pytest.fixture(scope="module")
def texts(groups):
    return [post.text for group in groups for post in group.posts]


def found(result):
    return [(entity.text, entity.type) for entity in result.entities]


def test_the_api_has_under_ten_names():
    assert len(namedrop.__all__) < 10
    assert all(getattr(namedrop, name) for name in namedrop.__all__)


def test_running_needs_no_torch():
    code = "import sys, namedrop; namedrop.Recognizer().tag('hi'); assert not {'torch', 'onnx'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_record_of_the_contract():
    entry = Entry("Dune: Part Two", id="f-204", type="film")
    post = Post("saw #dunepart2 in Madrid", "17", datetime(2024, 3, 2, 22, 10, tzinfo=timezone(timedelta(hours=1))))
    record = Recognizer([entry]).tag(post).to_dict()
    assert record == {
        "id": "17",
        "text": "saw #dunepart2 in Madrid",
        "created_at": "2024-03-02T21:10:00Z",
        "entities": [
            {"start": 5, "end": 14, "text": "dunepart2", "type": "film", "score": 0.95, "match": "sequel",
             "entry": {"id": "f-204", "name": "Dune: Part Two"}},
            {"start": 18, "end": 24, "text": "Madrid", "type": "LOCATION", "score": 0.9},
        ],
    }  # fmt: skip


def test_the_score_makes_a_mention_a_near_miss_or_nothing(recognizer):
    result = recognizer.find("Heat, then up to bed with a Frozen pizza")
    assert found(result) == [("Heat", "film")]
    assert [miss.text for miss in result.near_misses] == ["up"]


def test_a_rejected_longer_name_does_not_hide_a_shorter_one():
    result = Recognizer(Catalog(["Heat", "Heat Wave"], type="film")).find("Heat Wave pizza")
    assert found(result) == [("Heat", "film")]


def test_the_longer_of_two_true_names_wins(recognizer):
    assert found(recognizer.find("watching Toy Story 2 tonight")) == [("Toy Story 2", "film")]


def test_the_kind_with_the_best_score_wins():
    dune = Recognizer([Entry("Dune", type="movie"), Entry("Dune", type="novel")])
    [film] = dune.find("saw Dune at the cinema in IMAX").entities
    assert (film.type, [other.type for other in film.alternatives]) == ("movie", ["novel"])
    assert found(dune.find("reading Dune, only 200 pages left")) == [("Dune", "novel")]


@pytest.mark.parametrize(
    ("text", "written", "year"),
    [
        ("watching Dune (1984)", 2021, 1984),
        ("watching Dune", 2021, 2021),
        ("watching Dune", 1990, 1984),
        ("watching Dune", 2015, 2000),
        ("watching Dune", None, 2000),
    ],
)
def test_a_year_then_the_date_then_popularity_pick_the_entry(text, written, year):
    entries = [
        Entry("Dune", type="film", year=year, popularity=fame) for year, fame in ((1984, 1), (2000, 9), (2021, 5))
    ]
    post = Post(text, created_at=written and datetime(written, 11, 1, tzinfo=UTC))
    [mention] = Recognizer(entries, threshold=0).find(post).entities
    assert mention.entry.year == year
    assert len(mention.alternatives) == 2


@pytest.mark.parametrize(
    ("text", "name", "match"),
    [
        ("watched Heat", "Heat", "full"),
        ("watched the Heat", "The Heat", "full"),
        ("the Heat from 1995", "Heat", "full"),
        ("I write C++", "C++", "full"),
        ("I write C daily", "C", "full"),
        ("The Hobbit", "The Hobbit", "full"),
        ("The Hobbit (2012)", "The Hobbit: An Unexpected Journey", "main"),
        ("hobbit ıı izledim", "The Hobbit: The Desolation of Smaug", "sequel"),
        ("Frozen pt 2", "Frozen II", "sequel"),
    ],
)
def test_near_namesakes_are_told_apart(text, name, match):
    years = {
        "Heat": 1995, "The Heat": "2013", "C": None, "C++": None, "C#": None, "Frozen": 2013, "Frozen II": 2019,
        "The Hobbit": 1977, "The Hobbit: An Unexpected Journey": 2012, "The Hobbit: The Desolation of Smaug": 2013,
    }  # fmt: skip
    result = Recognizer([Entry(name, year=year) for name, year in years.items()], threshold=0, explain=True).find(text)
    longest = max((candidate for candidate, _ in result.candidates), key=lambda candidate: len(candidate.text))
    assert (longest.entry.name, longest.match) == (name, match)


def test_a_name_takes_in_its_own_signs():
    result = Recognizer(["Disney+", "(500) Days of Summer"], threshold=0).find("(500) Days of Summer is on Disney+!")
    assert [entity.text for entity in result.entities] == ["(500) Days of Summer", "Disney+"]


def test_a_mention_never_lies_in_an_address():
    result = Recognizer(["Netflix"], threshold=0, explain=True).tag("mail netflix@example.com or see netflix.com/help")
    assert [entity.type for entity in result.entities if entity.type in ("name", "EMAIL", "URL")] == ["EMAIL", "URL"]
    assert {outcome for _, outcome in result.candidates} == {"in address"}


def test_explain_shows_rejected_candidates():
    result = Recognizer(Catalog(["Up"], type="film"), explain=True).find("pick me up at six")
    [(candidate, outcome)] = result.candidates
    assert (candidate.text, candidate.match, outcome, result.entities) == ("up", "full", "low score", ())
    assert result.candidates[0].reasons_against == ("it is in lower case",)


def test_a_live_catalog_counts_at_once():
    live = Recognizer()
    assert found(live.find("just watched Zorblax Rising")) == []
    live.catalog.add("Zorblax Rising", type="film")
    assert found(live.find("just watched Zorblax Rising")) == [("Zorblax Rising", "film")]


@pytest.mark.usefixtures("shipped_model")
def test_results_depend_on_neither_batch_nor_row_order(groups, texts):
    entries = [Entry(group.name, type=group.kind) for group in groups]
    together = list(Recognizer(entries, explain=True).tag_many(texts))
    random.Random(0).shuffle(entries)
    assert list(Recognizer(entries, explain=True).tag_many(texts, batch_size=1)) == together


@pytest.mark.usefixtures("shipped_model")
def test_find_gives_the_mentions_that_tag_gives(groups, texts):
    both = Recognizer([Entry(group.name, type=group.kind) for group in groups])
    tagged = [tuple(entity for entity in result.entities if entity.entry) for result in both.tag_many(texts)]
    assert any(tagged)
    assert tagged == [result.entities for result in both.find_many(texts)]


def test_many_is_lazy_and_numbers_its_posts(recognizer):
    endless = (f"post {number}" for number in itertools.count())
    assert [result.post.id for result in itertools.islice(recognizer.tag_many(endless), 2)] == ["1", "2"]


pieces = st.sampled_from(
    [*FILMS, "#", "@", " ", "\n", "Paris", "8pm", "http://a.co/", "&amp;", "'s", "2", "\ud800", "\x00"]
)


@pytest.mark.usefixtures("shipped_model")
@given(st.lists(pieces | st.text(st.characters(), max_size=4), max_size=30).map("".join))
def test_spans_are_exact_sorted_and_apart(text):
    entities = Recognizer(FILMS, threshold=0).tag(text).entities
    assert all(entity.text == text[entity.start : entity.end] != "" for entity in entities)
    assert all(left.end <= right.start for left, right in itertools.pairwise(entities))


@pytest.mark.parametrize(
    "text", ["", "\ud83d", "\x00\x1b\u202e", "😀" * 10_000, "a" * 100_000, "#" + "a" * 9_999, "\u0301" * 99, "ﷺ ͺ ゛"]
)
@pytest.mark.usefixtures("shipped_model")
def test_odd_text_gives_a_result(recognizer, text):
    assert recognizer.tag(text).text == text


@pytest.mark.usefixtures("shipped_model")
def test_threads_share_a_recognizer(recognizer, texts):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(recognizer.tag, texts)) == [recognizer.tag(text) for text in texts]


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
@pytest.mark.usefixtures("shipped_model")
def test_other_processes_give_the_same_result(recognizer, method):
    expected = recognizer.tag("watching Frozen in Oslo")
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply(recognizer.tag, ["watching Frozen in Oslo"]) == expected


@pytest.mark.usefixtures("shipped_model")
def test_a_pickle_holds_no_weights(recognizer):
    assert len(pickle.dumps(recognizer)) < 100_000


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Recognizer(threshold=50), "from 0 to 1"),
        (lambda: Recognizer("films.csv"), "Catalog.load"),
        (lambda: Recognizer(model="nowhere"), "no model at"),
        (lambda: Recognizer().tag_many("one post"), "many posts"),
        (lambda: Recognizer().tag(None), "not text"),
        (lambda: Recognizer().tag("a" * 1_000_001), "over 1,000,000"),
    ],
)
def test_a_wrong_call_names_its_fix(call, message):
    with pytest.raises(NamedropError, match=message):
        call()


def test_posts_before_a_fault_get_their_results(recognizer):
    results = recognizer.tag_many(["fine", 7])
    assert next(results).text == "fine"
    with pytest.raises(NamedropError, match="post 2"):
        next(results)


def test_a_damaged_or_newer_model_is_refused(tmp_path):
    folder = shutil.copytree(DEFAULT_FOLDER, tmp_path / "model")
    with (folder / "model.onnx").open("r+b") as file:
        file.seek(1_000_000)
        file.write(b"damage")
    with pytest.raises(NamedropError, match=r"model\.onnx is missing or damaged"):
        Recognizer(model=folder)
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(NamedropError, match="newer namedrop"):
        Recognizer(model=folder)
