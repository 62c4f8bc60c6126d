import json
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from namedrop import Catalog, Entity, Entry, NamedropError, Post, Result, read_posts
from namedrop.models.base import Query
from namedrop.resolve import choose_near_misses
from namedrop.results.formats import format_of
from namedrop.results.read import read_results
from namedrop.results.result import Explanation
from namedrop.text.span import Span

RELEASED = Path(__file__).with_name("released")
DUNE = Entity(0, 4, "Dune", "film", 0.9, "full", Entry("Dune", "f-1", "film", year=2021))
HEAT = Entity(12, 16, "heat", "film", 0.25, "full", Entry("Heat", "f-2", "film"))
POST = Post("Dune in the heat", "7", datetime(2024, 3, 1, 9, tzinfo=UTC), "en", "ana", False, {"forum": "=films"})


def test_a_record_reads_back_as_its_result():
    dune = DUNE._replace(entry=replace(DUNE.entry, meta={"by": "V"}), alternatives=(Entry("Dune", "b-1", "book"),))
    result = Result(POST, (dune,), (Explanation(HEAT, "low score").with_reasons(("a",), ("b",)),), (HEAT,))
    read = Result.from_dict(json.loads(json.dumps(result.to_dict())))
    assert read == result
    assert read.to_dict() == result.to_dict()


@pytest.mark.parametrize("record", [{}, {"text": "a"}, {"text": "a", "entities": [], "near_misses": [{"start": 5}]}])
def test_a_malformed_record_is_refused(record):
    with pytest.raises(NamedropError):
        Result.from_dict(record)


@pytest.mark.parametrize("suffix", [".json", ".csv", ".xlsx", ".parquet"])
def test_each_format_keeps_near_misses_and_the_users_columns(tmp_path, suffix):
    results = [Result(POST, (DUNE,), None, (HEAT,)), Result(POST._replace(id="8"), ())]
    path, spool = tmp_path / f"results{suffix}", tmp_path / "spool"
    render, assemble = format_of(path)
    spool.write_bytes(render(results))
    with path.open("wb") as file:
        assemble(spool, file)
    assert list(read_results(path)) == results
    assert [post.meta for post in read_posts(path)] == [POST.meta] * 2


def test_released_results_read_back():
    records = [json.loads(line) for line in (RELEASED / "results.jsonl").read_text("utf-8").splitlines()]
    assert [result.to_dict() for result in read_results(RELEASED / "results.jsonl")] == records


def test_near_misses_are_the_rejected_candidates_that_nothing_else_explains():
    text = "Dune Heat Alien Jaws Rocky"
    matcher = Catalog(text.split(), type="film").matcher()
    query = Query(*matcher.candidates([text])[0], None, matcher)
    score_of = {"Dune": 0.3, "Heat": 0.3, "Alien": 0.001, "Jaws": 0.3, "Rocky": 0.9}
    scores = [score_of[text[each.start : each.end]] for each in query.candidates]
    misses = choose_near_misses(query, scores, 0.5, [DUNE], [Span(16, 20, "URL")])
    assert [(each.text, each.entry.name, each.score) for each in misses] == [("Heat", "Heat", 0.3)]
