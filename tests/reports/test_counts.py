import json
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Entity, Post, Result
from namedrop.cli.counting import show_table
from namedrop.reports.counts import count
from namedrop.reports.gather import gather

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_reposts_are_counted_apart(record, save, table):
    results = save(
        [
            record("[[Dune]] [[dune]] with [[Ana|PERSON]]", "2024-03-01T10:00:00Z", author="a"),
            record("[[Dune]]", "2024-03-05T10:00:00Z", author="a"),
            record("nothing", author="b"),
            record("[[ANA|PERSON]] or [[Ana|PERSON]]"),
            record("[[Dune]]", "2024-03-09T10:00:00Z", author="c", repost=True),
            record("RT @a: [[Dune]]", author="d"),
        ]
    )
    dune, ana = table("count", results)
    assert list(dune.values())[:11] == [
        "Dune",
        "film",
        "f-dune",
        "",
        "3",
        "2",
        "1",
        "0.5",
        "2",
        "2024-03-01",
        "2024-03-05",
    ]
    assert (ana["name"], ana["mentions"], ana["posts"], ana["authors"]) == ("Ana", "3", "2", "1")


@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from("ABC"), max_size=4),
            st.none() | st.integers(0, 40 * 96),
            st.sampled_from([None, "x", "y"]),
            st.booleans(),
        ),
        max_size=25,
    ),
    st.sampled_from(["hour", "day", "week", "month"]),
    st.sampled_from(["America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe"]),
)
def test_counts_equal_a_plain_recount(posts, unit, zone_name):
    zone, results = ZoneInfo(zone_name), []
    seen, totals = defaultdict(lambda: [0, 0, set(), 0]), defaultdict(int)
    for number, (names, quarters, author, repost) in enumerate(posts):
        when, label = None, ""
        if quarters is not None:
            when = datetime(2024, 3, 1, 0, 7, tzinfo=UTC) + timedelta(minutes=15 * quarters)
            local = when.astimezone(zone)
            local -= timedelta(local.weekday() * (unit == "week"))
            label = local.strftime({"hour": "%Y-%m-%d %H:00", "month": "%Y-%m"}.get(unit, "%Y-%m-%d"))
        entities = tuple(Entity(at, at + 1, name, "PERSON", 1.0) for at, name in enumerate(names))
        results.append(Result(Post("".join(names), str(number), when, None, author, repost), entities))
        totals[label] += not repost
        for name in set(names):
            row = seen[label, name]
            if repost:
                row[3] += 1
            else:
                row[:3] = row[0] + names.count(name), row[1] + 1, row[2] | {author} - {None}
    counts = count(gather(results), zone, unit)
    assert {(row[0], row[1]): [row[5], row[6], row[7] or 0, *row[8:10]] for row in counts.rows(counts.select())} == {
        key: [mentions, posts, len(authors), round(posts / (totals[key[0]] or 1), 8), reposts]
        for key, (mentions, posts, authors, reposts) in seen.items()
    }


def test_plain_dates_stay_on_their_day_in_any_zone(record, save, table):
    results = save([record("[[Dune]]", "2024-03-01T00:00:00Z"), record("[[Dune]]"), record("[[Up]]", "0001-01-01")])
    rows = table("count", results, "--by", "day", "--tz", "america/los_angeles")
    assert [row["day"] for row in rows] == ["0001-01-01", "2024-03-01", ""]
    assert rows[0]["authors"] == ""


def test_type_and_top(record, save, table, run):
    results = save(
        [record("[[Up]] [[C++|PRODUCT]] [[C#|PRODUCT]] [[$1.5|MONEY]] [[$15|MONEY]]"), record("[[c++|PRODUCT]]")]
    )
    assert [row["name"] for row in table("count", results)] == ["Up", "C++", "C#", "$1.5", "$15"]
    assert [row["name"] for row in table("count", results, "--type", "product", "--top", 1)] == ["C++"]
    assert "MONEY, PRODUCT, film" in run("count", results, "--type", "tv").stderr


def test_a_post_counts_once_however_many_files_hold_it(record, save, table):
    films = save([record("[[Dune]] by Herbert", id="7")])
    people = save([record("Dune by [[Herbert|PERSON]]", id="7"), record("other", id="7")], "people.jsonl")
    rows = table("count", films, films, people)
    assert [(row["name"], row["mentions"], row["share"]) for row in rows] == [
        ("Dune", "1", "0.5"),
        ("Herbert", "1", "0.5"),
    ]


def test_a_deleted_post_is_neither_counted_nor_quoted(record, save, table, run):
    events = [{"event": "gap", "from": "a", "to": "b"}, {"event": "delete", "id": "at://x"}]
    results = save([record("regrettable [[Up]] [[Dune]]", id="at://x"), record("[[Dune]]"), *events])
    assert [(row["name"], row["posts"]) for row in table("count", results)] == [("Dune", "1")]
    page = run("report", results, "-o", "-").stdout
    assert "Dune" in page
    assert "regrettable" not in page


def test_every_output_format_gives_the_same_counts(run, table):
    Path("posts.csv").write_text((EXAMPLES / "posts.csv").read_text("utf-8") + "11,,ana,=Heat and Up\n", "utf-8")
    counts = []
    for name in ("r.jsonl", "r.json", "r.jsonl.gz", "r.csv", "r.xlsx", "r.parquet"):
        run(
            "tag",
            "posts.csv",
            "-c",
            EXAMPLES / "films.csv",
            "--type",
            "film",
            "--threshold",
            0,
            "--explain",
            "-o",
            name,
        )
        counts.append(table("count", name))
    assert len(counts[0]) > 5
    assert all(each == counts[0] for each in counts)
    header, *lines = Path("r.csv").read_text("utf-8").splitlines()
    Path("sorted.csv").write_text("\n".join([header, *sorted(lines, key=lambda line: line[::-1])]), "utf-8")
    assert table("count", "sorted.csv") == counts[0]


def test_a_name_stays_text_in_a_spreadsheet_and_a_terminal(record, save, run, capsys):
    run("count", save([record("[[=cmd()|PERSON]]")]), "-o", "counts.csv")
    assert Path("counts.csv").read_text("utf-8").startswith("\ufeffname,")
    assert "\n'=cmd()," in Path("counts.csv").read_text("utf-8")
    show_table(("name", "id", "share"), [("\x1b[2J007", None, 0.5), ("1e5", None, 0.25)])
    assert capsys.readouterr().out.split()[4:] == ["\\x1b[2J007", "50.00%", "1e5", "25.00%"]


@pytest.mark.parametrize("entity", [{"start": 0, "end": 9, "type": "X"}, {"start": 0.0, "end": 1, "type": "X"}, 5, {}])
def test_an_unreadable_record_is_set_aside(record, save, run, entity):
    done = run("count", save([record("[[Up]]"), {"text": "a", "entities": [entity]}, record("[[Up]]")]), "-o", "c.csv")
    assert done.exit_code == 3
    assert "Up,film,f-up,,2,2" in Path("c.csv").read_text("utf-8")
    assert json.loads(Path("c.csv.unreadable.jsonl").read_text())["line"] == 2


@pytest.mark.parametrize("command", ["count", "report"])
def test_mistakes_get_one_line(record, save, run, command):
    results = save([record("[[Up]]")], "results.csv")
    tweet = save([{"text": "hello", "entities": {"hashtags": []}}], "tweets.jsonl")
    for arguments, message in (
        ([EXAMPLES / "posts.csv"], "holds no results"),
        ([tweet], "holds no results"),
        ([results, "-o", results], "overwrite the input"),
        ([results, "-o", "out.pdf"], "ends in"),
        ([results, "--timezone", "Mars"], "Europe/Madrid"),
        (["missing.jsonl"], "does not exist"),
    ):
        done = run(command, *arguments)
        assert done.exit_code in (1, 2)
        assert message in done.stderr.splitlines()[-1]
    assert not Path("report.html").exists()


def test_a_review_corrects_the_counts(record, save, table):
    posts = [
        record("[[frozen]] pizza"),
        record("[[frozen]] pizza"),
        record("saw DUNE and [[Heat]]"),
        record("[[Dune]]"),
    ]
    rejected = posts[0]["entities"][0] | {"verdict": "reject"}
    added = {"start": 4, "end": 8, "type": "film", "match": "full", "verdict": "accept", "added": True}
    labels = [
        posts[0] | {"entities": [rejected], "complete": False},
        posts[2] | {"entities": [added], "complete": False},
    ]
    rows = table("count", save(posts), "--labels", save(labels, "labels.jsonl"))
    assert [(row["id"], row["posts"]) for row in rows] == [("f-dune", "2"), ("f-heat", "1")]


@pytest.mark.parametrize("more", [[], ["-o", "-"]])
def test_csv_on_standard_output_holds_no_escape_codes(record, save, table, more):
    results = save([record("[[A\x1b]0;x\x07\x9bna\nBo|PERSON]]")])
    assert [row["name"] for row in table("count", results, *more)] == ["A\\x1b]0;x\\x07\\x9bna\nBo"]


def test_counting_by_day_says_how_many_posts_have_no_date(record, save, run):
    results = save([record("[[Up]]"), record("[[Up]]", "2024-03-01")])
    assert "No date is known for 1 of 2 posts" in run("count", results, "--by", "day").stderr
    assert run("count", results).stderr == ""


def test_rs_missing_values_in_stored_results_are_no_ids_or_authors(record, save, table):
    [row] = table("count", save([record("[[Up]]", id="NA", author="ana"), record("[[Up]]", id="NA", author="NA")]))
    assert (row["posts"], row["authors"]) == ("2", "1")


def test_posts_of_different_authors_stay_apart_when_their_ids_are_positions(record, save, table):
    files = [save([record("[[Up]]", id="1", author=author)], f"{author}.jsonl") for author in ("ana", "ben")]
    [row] = table("count", *files)
    assert (row["posts"], row["authors"]) == ("2", "2")


@pytest.mark.parametrize(("width", "header"), [(80, ["name", "id"]), (12, ["name"])])
def test_a_narrow_terminal_loses_optional_columns(monkeypatch, capsys, width, header):
    monkeypatch.setenv("COLUMNS", str(width))
    show_table(("name", "id"), [("Dune", "0123456789")], optional=["id"])
    assert capsys.readouterr().out.splitlines()[0].split() == header


def test_labels_and_unreadable_records_are_not_results(record, save, table, run):
    save([record("[[Dune]]")])
    labels = save([record("[[Heat]]", format=1, complete=True)], "results.labels.jsonl")
    Path("results.jsonl.unreadable.jsonl").write_text(json.dumps({"file": "a", "line": 1, "reason": "b", "raw": "c"}))
    assert [row["name"] for row in table("count", ".")] == ["Dune"]
    refused = run("count", labels)
    assert refused.exit_code == 1
    assert "--labels" in refused.output


@pytest.mark.parametrize(
    ("entry_id", "before", "after", "rows"),
    [
        ("7", ("Dune", 2020), ("Dune", 2021), [("Dune", "2021", "2")]),
        ("7", ("Dune", 2021), ("Dune: Part One", 2021), [("Dune: Part One", "2021", "2")]),
        ("Q7", ("Parasite", 2019), ("Gisaengchung", 2019), [("Gisaengchung", "2019", "2")]),
        ("7", ("The Fly", 1986), ("The Thing", 1982), [("The Fly", "1986", "1"), ("The Thing", "1982", "1")]),
    ],
)
def test_an_edited_entry_is_one_row(record, save, table, entry_id, before, after, rows):
    records = [record(f"[[{name}]]") for name, _ in (before, after)]
    for each, (name, year) in zip(records, (before, after), strict=True):
        each["entities"][0]["entry"] = {"id": entry_id, "name": name, "year": year}
    assert sorted((row["name"], row["year"], row["posts"]) for row in table("count", save(records))) == rows


def test_a_post_found_before_and_after_an_edit_counts_once(record, save, table):
    records = [record("[[Dune]]", id="1"), record("[[Dune]]", id="1")]
    records[1]["entities"][0]["entry"]["year"] = 2021
    assert [(row["year"], row["mentions"]) for row in table("count", save(records))] == [("2021", "1")]
