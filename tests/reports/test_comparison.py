from pathlib import Path

import networkx
import pytest

from namedrop.integrations.counts import counts, pairs


@pytest.fixture
def results(record, save):
    return save(
        [
            record("[[Dune]] [[dune]] or [[Heat]]", "2024-03-01", meta={"mood": "good", "likes": "1,000", "type": 1}),
            record("[[Dune]] [[Heat]]", "2024-03-02", meta={"mood": "bad", "likes": 5}),
            record("[[Dune]]", "2024-03-02", meta={"mood": "good", "likes": "n/a"}),
            record("nothing", "2024-03-02", meta={"mood": "good", "likes": 7}),
            record("[[Heat]] [[Dune]]", "2024-03-02", repost=True, meta={"mood": "good", "likes": 50}),
        ]
    )


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_a_column_divides_the_posts_with_or_without_a_period(results, table):
    assert cells(table("count", results, "--by", "mood"), "mood", "name", "posts", "share", "share_of_voice") == [
        ("bad", "Dune", "1", "1.0", "0.5"),
        ("bad", "Heat", "1", "1.0", "0.5"),
        ("good", "Dune", "2", "0.66666667", "0.66666667"),
        ("good", "Heat", "1", "0.33333333", "0.33333333"),
    ]
    rows = table("count", results, "--by", "mood", "--by", "day", "--top", 1)
    assert cells(rows, "day", "mood") == [("2024-03-01", "good"), ("2024-03-02", "bad"), ("2024-03-02", "good")]
    assert cells(table("count", results, "--by", "type"), "meta_type", "type")[-1] == ("1", "film")


def test_a_weight_counts_once_a_post_and_not_for_reposts(results, table):
    rows = table("count", results, "--weight", "likes")
    assert cells(rows, "weight", "weighted_share_of_voice") == [("1005.0", "0.5")] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "moood"], "'mood'"),
        (["--weight", "mood"], "no numbers"),
        (["--by", "day", "--by", "week"], "one period"),
    ],
)
def test_a_wrong_column_is_refused(results, run, options, message):
    done = run("count", results, *options)
    assert done.exit_code == 1
    assert message in done.stderr


def test_a_listed_name_that_was_never_found_has_a_row_of_zeros(results, table, run):
    Path("films.csv").write_text("id,name\nf-dune,Dune\nf-9,Alien\n")
    rows = table("count", results, "--catalog", "films.csv", "--by", "mood")
    assert cells(rows, "name", "type", "posts", "share_of_voice")[:3] == [
        ("Dune", "film", "1", "1.0"),
        ("Heat", "film", "1", ""),
        ("Alien", "film", "0", "0.0"),
    ]
    assert len(rows) == 6
    assert "Alien" in run("report", results, "--catalog", "films.csv", "-o", "-").stdout


def test_pairs_as_a_table_and_as_a_graph(results, record, save, table, run):
    assert cells(table("count", results, "--pairs"), "name", "other_name", "posts", "jaccard") == [
        ("Dune", "Heat", "2", "0.66666667")
    ]
    run("count", save([record("[[Up]] [[</data>\x1b&x|PERSON]]")]), "--pairs", "-o", "pairs.graphml")
    graph = networkx.read_graphml("pairs.graphml")
    assert {label for _, label in graph.nodes(data="label")} == {"Up", "</data>\ufffd&x"}
    assert [weight for *_, weight in graph.edges(data="weight")] == [1]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_data_frames_hold_the_commands_tables(results, table, library):
    frame, rows = (
        counts(results, by=["day", "mood"], library=library),
        table("count", results, "--by", "day", "--by", "mood"),
    )
    assert list(frame.columns) == list(rows[0])
    assert list(frame["mentions"]) == [int(row["mentions"]) for row in rows]
    assert list(pairs(results, library=library)["posts"]) == [2]
    assert len(counts([], library=library)) == len(pairs([], library=library)) == 0
