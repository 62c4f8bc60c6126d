"""Results come back as they were written."""

import re
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Entity, Entry, Post, Result, read_posts
from namedrop.results.formats import format_of
from namedrop.results.read import read_results


def write(folder, name, results):
    render, assemble = format_of(path := folder / name)
    (folder / "spool").write_bytes(render(results))
    with path.open("wb") as file:
        assemble(folder / "spool", file)
    return path


def place(before, **meta):
    entity = Entity(len(before), len(before) + 6, "Madrid", "LOCATION", 0.5)
    return Result(Post(f"{before}Madrid is nice", "1", meta=meta or None), (entity,))


def seen(results):
    return [(result.text, [entity[:3] for entity in result.entities]) for result in results]


@pytest.mark.parametrize("name", ["r.csv", "r.tsv", "r.xlsx", "r.parquet"])
@pytest.mark.parametrize("before", ["hi\r\n\r\n", "\ra\nb\r\nc\r"])
def test_line_ends_in_a_post_come_back(tmp_path, name, before):
    path = write(tmp_path, name, [place(before)])
    assert seen(read_results(path)) == seen([place(before)])
    assert [post.text for post in read_posts(path)] == [place(before).text]


@given(st.lists(st.text("\r\n\",'= a"), min_size=1, unique=True))
def test_any_text_comes_back_from_csv(tmp_path, befores):
    results = [place(before) for before in befores]
    assert seen(read_results(write(tmp_path, "r.csv", results))) == seen(results)


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_a_file_whose_line_ends_were_all_changed(tmp_path, end):
    path = write(tmp_path, "r.csv", [place("hi\n\n")])
    path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", end))
    assert seen(read_results(path)) == seen([place("hi\n\n")])


def test_a_row_whose_offsets_miss_its_mention_is_set_aside(tmp_path):
    path, bad = write(tmp_path, "r.csv", [place("so "), place("oh ")]), []
    path.write_bytes(path.read_bytes().replace(b"so ", b"s "))
    assert seen(read_results(path, on_bad=bad.append)) == seen([place("oh ")])
    assert [(row.line, 'is not its "mention"' in row.reason) for row in bad] == [(2, True)]


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx", "r.parquet"])
def test_users_columns_are_not_taken_for_ours(tmp_path, name):
    path = write(tmp_path, name, [place("", outcome="won", text_2="more")])
    assert seen(read_results(path)) == seen([place("")])
    assert [post.meta for post in read_posts(path)] == [{"meta_outcome": "won", "meta_text_2": "more"}]


@pytest.mark.parametrize(
    ("dates", "days", "warning"),
    [
        (["3/1/2024 18:05", "3/25/2024 9:00"], ["2024-03-01", "2024-03-25"], ""),
        (["25/03/2024 09:00", "01/03/2024 18:05"], ["2024-03-25", "2024-03-01"], ""),
        (["3/1/2024 18:05", "3/2/2024 9:00"], [None, None], "day or its month first"),
        (["#####", "soon", "2024-03-01", ""], [None, None, "2024-03-01", None], "is not a date"),
    ],
)
def test_dates_that_a_spreadsheet_wrote_again(tmp_path, caplog, dates, days, warning):
    path = write(tmp_path, "r.csv", [place(f"{number} ") for number in range(len(dates))])
    header, *rows = path.read_text("utf-8-sig").splitlines()
    path.write_text("\n".join([header, *(f"1,{date}{row[2:]}" for row, date in zip(rows, dates, strict=True))]))
    times = [result.post.created_at for result in read_results(path)]
    assert [time and str(time.date()) for time in times] == days
    assert [warning in message for message in caplog.messages] == [True] * bool(warning)


@pytest.mark.parametrize("recase", [str.upper, str.title])
def test_headers_in_another_case(tmp_path, recase):
    entry = Entry("Madrid", "7", "place", year=1561, meta={"country": "es"})
    twice = tuple(Entity(start, start + 6, "Madrid", "place", 0.5, "exact", entry) for start in (0, 8))
    posts = [Post("Madrid\r\nMadrid", f"p{day}", datetime(2024, 3, day, tzinfo=UTC), "en", "ana") for day in (1, 25)]
    path = write(tmp_path, "r.csv", [Result(post, twice) for post in posts])
    expected = list(read_results(path))
    header, rows = path.read_bytes().decode().split("\n", 1)
    rows = re.sub("2024-03-(..)T[^,]*", r"03/\1/2024", rows)
    path.write_bytes(f"{recase(header)}\n{rows}".encode())
    assert list(read_results(path)) == expected
    assert list(read_posts(path)) == posts


def test_a_column_added_in_another_case_is_the_users(tmp_path):
    path = write(tmp_path, "r.csv", [place("")])
    header, row = path.read_text("utf-8-sig").splitlines()
    path.write_text(f"Type,{header.replace('mention', 'Mention')}\nmine,{row}\n")
    assert seen(read_results(path)) == seen([place("")])
    assert [post.meta for post in read_posts(path)] == [{"Type": "mine"}]
