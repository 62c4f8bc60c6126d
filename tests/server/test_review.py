"""Reviewing: the order, the labels, resuming and the estimate."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from namedrop.cli.main import main
from namedrop.errors import NamedropError
from namedrop.labels.example import Judgement
from namedrop.labels.read import read_labels
from namedrop.labels.repairs import LabelError, Repairs
from namedrop.server.review.estimate import estimate
from namedrop.server.review.queues import Position
from namedrop.server.review.review import open_review
from namedrop.text.span import Span

POSTS = (
    ("🍿 Interstellar with Ana Ruiz", ("Interstellar", "film", 0.9), ("Ana", "PERSON", 0.6)),
    ("frozen pizza", ("frozen", "film", 0.4)),
    ("nothing here",),
    ("frozen pizza", ("frozen", "film", 0.4)),
)


@pytest.fixture
def labels(tmp_path):
    return tmp_path / "labels.jsonl"


def judge(review, action, order="uncertain", scope="all"):
    """Judges what is due, and returns its text."""
    post = review.view(order, scope)["post"]
    span = post["spans"][post["focus"]]
    review.judge(post["key"], action, (span["start"], span["end"], span["type"]))
    return post["text"][span["start"] : span["end"]]


def test_least_certain_first_and_resuming(results_of, labels, films):
    results = results_of(*POSTS)
    with open_review(results, labels) as review:
        assert judge(review, "reject") == "frozen"
        assert read_labels(labels)[0].judgements == (Judgement(0, 6, "film", False),)
    with open_review(results, labels) as review:
        view = review.view("uncertain", "all")
        assert (view["done"], view["total"]) == (2, 4)  # the repost counts too
        assert [judge(review, "skip"), judge(review, "accept")] == ["Ana", "Interstellar"]
    with open_review(results, labels) as review:
        assert review.view("uncertain", "all")["post"] is None
    assert [(each.complete, each.spans) for each in read_labels(labels)] == [(False, ())] * 2

    arguments = ["evaluate", str(labels), "-c", str(films), "--type", "film", "--threshold", "0", "--json"]
    scores = CliRunner().invoke(main, arguments).stdout.replace(" ", "")
    assert '"precision":0.5' in scores
    assert '"recall":1.0' in scores


def test_an_added_span_replaces_the_one_under_it(results_of, labels):
    with open_review(results_of(*POSTS), labels) as review:
        key = review.view("file", "all")["post"]["key"]
        review.judge(key, "add", (19, 28, "PERSON"))
        review.judge(key, "complete", None)
        assert review.view("file", "all")["post"]["id"] == "2"
    repairs = Repairs()
    (example,) = read_labels(labels, repairs=repairs)
    assert (example.spans, example.rejected) == ((Span(20, 28, "PERSON"),), (Span(20, 23, "PERSON"),))
    assert (example.judgements, example.complete, repairs) == ((Judgement(2, 14, "film", True),), True, {})
    assert CliRunner().invoke(main, ["evaluate", str(labels)]).exit_code == 0


def test_withdrawing_a_span_brings_back_only_what_it_replaced(results_of, labels):
    results = results_of(("Ana and Eva Ruiz", ("Ana", "PERSON", 0.6), ("Eva", "PERSON", 0.7)))
    with open_review(results, labels) as review:
        key = review.view("file", "all")["post"]["key"]
        review.judge(key, "reject", (0, 3, "PERSON"))
        for place in ((0, 11, "PERSON"), (0, 16, "PERSON")):
            review.judge(key, "add", place)
        review.judge(key, "complete", None)
    with open_review(results, labels) as review:
        review.judge(key, "reject", (0, 16, "PERSON"))
        post = review.view("file", "all")["post"]  # it is no longer complete
    assert [(span["start"], span["verdict"]) for span in post["spans"]] == [(0, "reject"), (8, None)]


def test_a_mention_under_the_wrong_entry_is_wrong_in_the_estimate(results_of, labels):
    with open_review(results_of(("saw Dune", ("Dune", "film", 0.9))), labels) as review:
        key = review.view("file", "all")["post"]["key"]
        for entry_id, precision in (("other", 0), ("dune", 1)):
            review.judge(key, "add", (4, 8, "film"), {"id": entry_id, "name": "Dune"})
            assert review.view("sample", "entry:dune")["estimate"]["precision"] == precision
            assert read_labels(labels)[0].judgements == (Judgement(4, 8, "film", True),)


def test_labels_of_the_first_release_are_continued_and_counted(results_of, labels):
    labels.write_bytes(Path(__file__).with_name("version-1.labels.jsonl").read_bytes())
    results = results_of(("saw SW Force Awakens", ("Force Awakens", "film", 0.8)), *POSTS)
    counts = CliRunner().invoke(main, ["count", str(results), "--labels", str(labels)]).stdout.splitlines()
    assert [line.split(",")[2] for line in counts[1:]] == ["force awakens", "interstellar", ""]
    with open_review(results, labels) as review:
        assert [review.view("uncertain", "all")[name] for name in ("done", "skipped", "total")] == [4, 1, 5]
        undone = [review.undo("uncertain", "all")["undone"]["action"] for _ in range(3)]
    assert undone == ["add", "skip", "reject"]


def test_undo_goes_back_past_a_restart(results_of, labels):
    results = results_of(*POSTS)
    with open_review(results, labels) as review:
        for action in ("accept", "accept", "reject"):
            judge(review, action)
        review.undo("uncertain", "all")
    with open_review(results, labels) as review:
        views = [review.undo("uncertain", "all") for _ in range(3)]
        assert [(view["post"]["id"], view["undone"]["action"]) for view in views[:2]] == [
            ("1", "accept"),
            ("2", "accept"),
        ]
        assert "undone" not in views[2]
        assert review.view("uncertain", "all")["done"] == 0
    assert not any(each.spans or each.judgements or each.complete for each in read_labels(labels))


def test_post_by_post_shows_posts_with_no_span(results_of, labels):
    with open_review(results_of(*POSTS), labels) as review:
        shown = []
        while post := review.view("file", "all")["post"]:
            shown.append((post["id"], post["copies"]))
            review.judge(post["key"], "pass", None)
    assert shown == [("1", 1), ("2", 2), ("3", 1)]


def test_the_sample_ignores_what_was_judged_for_being_uncertain(results_of, labels):
    posts = [(f"Up {at}", ("Up", "film", 0.9)) for at in range(180)] + [
        (f"up {at}", ("up", "film", 0.4)) for at in range(20)
    ]
    with open_review(results_of(*posts, ("Ana", ("Ana", "PERSON", 0.1))), labels) as review:
        for _ in range(20):
            judge(review, "reject", scope="catalog")
        assert review.view("sample", "entry:up")["estimate"]["rejected"] < 3
        for _ in range(60):
            judge(review, "accept", "sample", "entry:up")
        sampled = review.view("sample", "entry:up")["estimate"]
        assert sampled["low"] < 0.9 < sampled["high"]
        assert (sampled["accepted"], 0 < sampled["rejected"] < 15) == (60, True)


def test_the_interval():
    for counts, interval in [((18, 2), (0.699, 0.972)), ((90, 10), (0.826, 0.945)), ((360, 40), (0.867, 0.926))]:
        assert estimate(*counts, 0, 10**6)[4:] == pytest.approx(interval, abs=0.001)
    assert estimate(9, 1, 0, 10)[3:] == (0.9, 0.9, 0.9)
    assert estimate(8, 0, 2, 10)[3:] == (1, 0.8, 1)
    assert estimate(0, 0, 2, 10).precision is None
    truths = np.linspace(0.5, 0.99, 5000)
    samples = (estimate(right, 100 - right, 0, 10**6) for right in np.random.default_rng(0).binomial(100, truths))
    covered = [sample.low <= truth <= sample.high for sample, truth in zip(samples, truths, strict=True)]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.01)


def test_a_torn_last_line_is_dropped_and_a_failed_save_leaves_none(results_of, labels, monkeypatch):
    results = results_of(*POSTS)
    with open_review(results, labels) as review:
        judge(review, "reject")
    whole = labels.read_bytes()
    labels.write_bytes(whole + '{"format":1,"id":"1","text":"🍿'.encode()[:-1])

    def no_space(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)
    with open_review(results, labels) as review:
        with pytest.raises(NamedropError, match="free some space"):
            judge(review, "accept")
        assert review.view("uncertain", "all")["done"] == 2
    assert labels.read_bytes() == whole


def test_labels_saved_by_an_editor_are_continued(results_of, labels):
    results = results_of(*POSTS)
    with open_review(results, labels) as review:
        judge(review, "reject")
    labels.write_text(labels.read_text().strip(), encoding="utf-8-sig")
    with open_review(results, labels) as review:
        assert judge(review, "accept") == "Ana"
    assert len(read_labels(labels)) == 2


def test_other_files_are_left_alone(results_of, labels, films):
    results = results_of(*POSTS)
    labels.write_bytes(results.read_bytes())
    (newer := labels.with_name("newer.jsonl")).write_text('{"format":2,"id":"1","text":"a","entities":[]}\n')
    for path, cause in [(results, "overwrite"), (labels, "not write"), (films, "not write"), (newer, "upgrade")]:
        before = path.read_bytes()
        with pytest.raises(NamedropError, match=cause), open_review(results, path):
            pass
        assert path.read_bytes() == before
    labels.unlink()
    with (
        open_review(results, labels),
        pytest.raises(NamedropError, match="another review"),
        open_review(results, labels),
    ):
        pass


def test_deleted_and_unreadable_posts_are_left_out(results_of, labels, caplog):
    results = results_of(*POSTS[:2])
    results.write_text(results.read_text() + '{"text": \n{"event": "delete", "id": "2"}\n')
    with open_review(results, labels) as review:
        assert judge(review, "accept") == "Ana"
        assert review.view("file", "all")["total"] == 1
    assert "line 3" in caplog.text


def test_a_step_that_does_not_fit_is_refused(serve, results_of, labels):
    client = serve(results=results_of(*POSTS))
    key = client.get("/review").json()["post"]["key"]
    for step in [
        {"post": "1-00000000", "action": "complete"},
        {"post": "99-00000000", "action": "complete"},
        {"post": key, "action": "accept"},
        {"post": key, "action": "add", "span": {"start": 7, "end": 13, "type": "film"}},
        {"post": key, "action": "add", "span": {"start": 6, "end": 7, "type": "film"}},
        {"post": key, "action": "add", "span": {"start": 7, "end": 12, "type": " "}},
    ]:
        assert client.post("/review", json=step).status_code == 422
    assert not labels.exists()


ACTIONS = st.sampled_from(["accept", "reject", "skip", "add", "add", "complete", "undo"])
PLACES = st.tuples(st.integers(0, 9), st.integers(1, 16), st.sampled_from(["film", "WORK", "PERSON"]))


@settings(max_examples=40)
@given(st.lists(st.tuples(ACTIONS, PLACES), min_size=1, max_size=10))
def test_any_steps_give_labels_that_need_no_repair(steps):
    text = "🍿 #Heat שלום Ana"
    entities = [
        {"start": 3, "end": 7, "type": "film", "entry": {"name": "Heat"}},
        {"start": 13, "end": 16, "type": "PERSON"},
    ]
    with tempfile.TemporaryDirectory() as folder:
        results, labels = Path(folder, "results.jsonl"), Path(folder, "labels.jsonl")
        results.write_text(json.dumps({"text": text, "entities": entities}) + "\n")
        labels.touch()
        with open_review(results, labels) as review:
            for action, place in steps:
                post = review.view("file", "all", Position(0))["post"]
                if action == "undo":
                    review.undo("file", "all")
                elif action == "add":
                    with suppress(LabelError):  # an empty stretch
                        review.judge(post["key"], action, place)
                else:
                    span = post["spans"][place[0] % len(post["spans"])]
                    review.judge(post["key"], action, (span["start"], span["end"], span["type"]))
            last = review.view("sample", "all", Position(0))
        with open_review(results, labels) as review:
            assert review.view("sample", "all", Position(0)) == last
        examples = read_labels(labels, repairs=(repairs := Repairs()))
    read = {span[:3] for each in examples for span in (*each.spans, *(j for j in each.judgements if j.accepted))}
    assert read == {(s["start"], s["end"], s["type"]) for s in last["post"]["spans"] if s["verdict"] == "accept"}
    assert not +repairs
