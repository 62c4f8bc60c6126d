import csv
import gzip
import io
import json
import re
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Entity, Entry, NamedropError, Post, Result, read_posts
from namedrop.labels.bio import tag_runs
from namedrop.results import excel, table
from namedrop.results.cells import spreadsheet_safe
from namedrop.results.formats import format_of
from namedrop.results.json_lines import json_lines, to_json
from namedrop.results.result import Explanation
from namedrop.results.table import COLUMNS, mention_table
from namedrop.results.terminal import highlighted, printable_json

ANY_TEXT = st.text(st.characters() | st.sampled_from('\ud83d\udcff\0\r\n",\t=\x1b\x85\u2028\u202e'))
LONG_ID = "1764035263048912897"
DUNE = Entry("Dune: Part Two", "f-204", "film", year=2024, meta={"genre": "sci-fi"})
SEEN = Result(
    Post("saw #dunepart2 in Madrid", LONG_ID, datetime(2024, 3, 2, 21, 10, tzinfo=UTC), "en", "cho", False),
    (
        Entity(5, 14, "dunepart2", "film", 0.97, "sequel", DUNE, (Entry("Dune 2", "a"), Entry("Dune II", "b"))),
        Entity(18, 24, "Madrid", "LOCATION", 0.99),
    ),
)


def plain(text, **meta):
    return Result(Post(text, "1", meta=meta), ())


def write(folder, name, *batches):
    render, assemble = format_of(Path(name))
    spool, path = folder / "spool", folder / name
    (spool if assemble else path).write_bytes(b"".join(map(render, batches)))
    if assemble:
        with path.open("wb") as file:
            assemble(spool, file)
    return path


def read_table(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    if path.suffix == ".xlsx":
        sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(path)]
        return [dict(zip(sheet[0], row, strict=True)) for sheet in sheets for row in sheet[1:]]
    text = io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")
    rows = csv.DictReader(text, delimiter="," if path.suffix == ".csv" else "\t", restval="missing")
    return [{name: cell or None for name, cell in row.items()} for row in rows]


tables = pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx", "out.parquet"])


@given(st.lists(ANY_TEXT.filter(lambda text: not re.search("[\ud800-\udbff][\udc00-\udfff]", text))))
def test_any_text_survives_as_one_line_of_valid_json(texts):
    lines = json_lines(map(plain, texts)).decode().splitlines()
    assert [json.loads(line)["text"] for line in lines] == texts


def test_odd_values_are_written_alike_beside_a_lone_surrogate():
    values = {"day": date(2024, 3, 2), "price": Decimal("1.50"), "none": float("nan"), "raw": b"ab", 3: (1, {2})}
    expected = {"day": "2024-03-02", "price": "1.50", "none": None, "raw": "ab", "3": [1, [2]]}
    assert json.loads(to_json(values)) == expected
    assert json.loads(to_json([values, "\ud83d", 2**70])) == [expected, "\ud83d", 2**70]


@tables
def test_a_row_for_each_mention_and_a_blank_one_for_a_post_without(tmp_path, name):
    film, place, blank = read_table(write(tmp_path, name, [SEEN, plain("nothing")]))
    assert list(film) == [*COLUMNS, "entry_genre"]
    assert film["id"] == place["id"] == LONG_ID
    assert [str(film[column]) for column in list(film)[5:]] == [
        "saw #dunepart2 in Madrid", "dunepart2", "5", "14", "film", "0.97", "sequel",
        "f-204", "Dune: Part Two", "2024", "a|b", "sci-fi",
    ]  # fmt: skip
    assert str(film["created_at"]).replace("T", " ").startswith("2024-03-02 21:10:00")
    assert (place["mention"], place["entry_id"], place["entry_genre"]) == ("Madrid", None, None)
    assert {column for column, cell in blank.items() if cell is not None} == {"id", "text"}


@tables
def test_columns_that_come_late_or_clash_are_kept_whatever_the_batches(tmp_path, name):
    results = [SEEN, plain('a,\n"b"', likes="x"), plain("c", Score="own", likes="y", tags=["p", "q"])]
    rows = read_table(write(tmp_path, name, *[[result] for result in results]))
    assert rows == read_table(write(tmp_path, name, results))
    assert list(rows[0])[len(COLUMNS) :] == ["likes", "meta_Score", "tags", "entry_genre"]
    assert [row["likes"] for row in rows] == [None, None, "x", "y"]
    assert (rows[2]["text"], rows[3]["meta_Score"], rows[3]["tags"]) == ('a,\n"b"', "own", '["p","q"]')


@tables
def test_users_columns_are_read_back_and_never_taken_for_ours(tmp_path, name):
    own = {"Full Text": "other", "id_str": "9"}
    post = Post("saw #dunepart2 &amp; more", "1", meta=own | {"entry_genre": "mine", "entry_fee": "5"})
    [back] = read_posts(write(tmp_path, name, [Result(post, SEEN.entities[:1])]))
    assert back == post._replace(meta=own | {"meta_entry_genre": "mine", "meta_entry_fee": "5"})


@tables
def test_no_posts_give_an_empty_table_and_odd_text_keeps_its_length(tmp_path, name):
    assert read_table(write(tmp_path, name)) == []
    [row] = read_table(write(tmp_path, name, [plain("a\ud83db 😀", **{"k\udcff": "v\udcff"})]))
    assert (row["text"], row["k\ufffd"]) == ("a\ufffdb 😀", "v\ufffd")


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r=1", "＝1", "'=1"])
def test_csv_cells_and_headers_never_start_a_formula(tmp_path, text):
    [row] = read_table(write(tmp_path, "out.csv", [plain(text, **{text: text})]))
    assert row["text"] == row["'" + text] == "'" + text


@pytest.mark.parametrize("cell", ["-5", "+3.5", -5, "a=b", "'tis", "", None])
def test_harmless_cells_are_left_alone(cell):
    assert spreadsheet_safe(cell) == cell


@pytest.mark.parametrize("text", ["=1+1", "{=A1}", "007", "https://example.com", "<r><t>a</t></c></r>", " a "])
def test_text_stays_text_in_excel(tmp_path, text):
    sheet = openpyxl.load_workbook(write(tmp_path, "out.xlsx", [plain(text, user=int(LONG_ID), likes=3)])).active
    cells = {head.value: cell for head, cell in zip(*sheet.rows, strict=True)}
    assert (cells["text"].value, cells["text"].data_type, cells["text"].hyperlink) == (text, "s", None)
    assert (cells["user"].value, cells["likes"].value) == (LONG_ID, 3)


def test_rows_past_excels_limit_go_on_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(excel, "SHEET_ROWS", 4)
    path = write(tmp_path, "out.xlsx", [plain(f"p{number}") for number in range(7)])
    assert [sheet.max_row for sheet in openpyxl.load_workbook(path)] == [4, 4, 2]
    assert [row["text"] for row in read_table(path)] == [f"p{number}" for number in range(7)]
    assert "3 sheets" in excel.assemble(tmp_path / "spool", io.BytesIO())


def test_text_past_excels_cell_limit_goes_on_in_further_columns(tmp_path):
    text = "😀" * 20_000 + "x" * 30_000
    short, row = read_table(write(tmp_path, "out.xlsx", [plain("short"), plain(text)]))
    parts = [row["text"], row["text_2"], row["text_3"]]
    assert "".join(parts) == text
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) == excel.CELL_LENGTH
    assert short["text_2"] is None


def test_a_parquet_column_takes_the_type_that_holds_all_its_values(tmp_path):
    first = plain("a", whole=1, number=1, mixed=1, long=2**60 + 1, ids=2**60 + 1, empty=None, huge=2**70)
    second = plain("b", whole=None, number=0.5, mixed="x", long=0.5, ids=1, empty=None, huge=1)
    columns = pq.read_table(write(tmp_path, "out.parquet", [first], [second])).to_pydict()
    assert [columns[name] for name in first.post.meta] == [
        [1, None], [1.0, 0.5], ["1", "x"], [str(2**60 + 1), "0.5"], [2**60 + 1, 1], [None, None], [str(2**70), "1"],
    ]  # fmt: skip


def test_explained_tables_keep_the_blank_row_and_add_rejected_candidates():
    rejected = Explanation(Entity(0, 6, "frozen", "film", 0.1, "full", Entry("Frozen")), "low score")
    accepted = Explanation(SEEN.entities[0], "accepted")
    made = mention_table([Result(Post("frozen peas"), (), (rejected,)), Result(SEEN.post, SEEN.entities, (accepted,))])
    rows = [dict(zip(made.columns, row, strict=True)) for row in made.rows]
    assert [(row["mention"], row["outcome"]) for row in rows] == [
        (None, None), ("frozen", "low score"), ("dunepart2", "accepted"), ("Madrid", "accepted"),
    ]  # fmt: skip


def test_a_huge_post_is_not_repeated_on_every_row():
    entities = tuple(Entity(5 * number, 5 * number + 4, "Rome", "LOCATION", 1.0) for number in range(2000))
    made = mention_table([Result(Post("Rome " * 2000), entities)])
    assert [row[made.columns.index("text")] for row in made.rows] == ["Rome " * 2000] + [None] * 1999


def test_too_many_columns_are_refused():
    with pytest.raises(NamedropError, match="JSON Lines"):
        mention_table([plain("a", **dict.fromkeys(map(str, range(table.MAX_COLUMNS))))])


def test_conll_cuts_words_at_the_edges_of_a_mention(tmp_path):
    entities = (Entity(1, 5, "Nike", "shoe brand", 1.0), Entity(16, 24, "New\nYork", "LOCATION", 1.0))
    path = write(tmp_path, "out.conll", [Result(Post("#NikeRunning in New\nYork!"), entities), plain("hi")])
    first, second, _ = path.read_text().split("\n\n")
    words, tags = zip(*(line.split("\t") for line in first.splitlines()), strict=True)
    assert words == ("#", "Nike", "Running", "in", "New", "York", "!")
    assert tag_runs(tags) == [(1, 2, "shoe_brand"), (4, 6, "LOCATION")]
    assert second == "hi\tO"


@pytest.mark.parametrize("name", ["out.jsonl", "out.json", "out.csv", "out.conll"])
def test_gzip_holds_the_same_bytes(tmp_path, name):
    batches = [SEEN], [plain("b")]
    packed = write(tmp_path, name + ".gz", *batches).read_bytes()
    assert gzip.decompress(packed) == write(tmp_path, name, *batches).read_bytes()


def test_json_is_one_array(tmp_path):
    assert json.loads(write(tmp_path, "out.json", [SEEN], [SEEN]).read_bytes()) == [SEEN.to_dict()] * 2
    assert json.loads(write(tmp_path, "out.json").read_bytes()) == []


def test_highlighting_reads_without_colour():
    assert highlighted([SEEN], color=False).decode() == (
        f"{LONG_ID}  saw #[dunepart2](film: Dune: Part Two, 2024) in [Madrid](LOCATION)\n"
    )
    assert b"\x1b[1;32m[dunepart2]\x1b[0m" in highlighted([SEEN], color=True)


@given(ANY_TEXT)
def test_a_post_cannot_command_the_terminal(text):
    shown = highlighted([Result(Post(text * 2, text), (Entity(0, len(text), text, text, 1.0),))], color=False).decode()
    assert not re.search("[\0-\x1f\x7f-\x9f\u202e]", shown[:-1])


def test_json_for_a_terminal_holds_no_controls_and_the_same_values():
    record = {"text": "a\x1b[2J\x9b2J\x7f\u202e\n😍"}
    shown = printable_json(json.dumps(record, ensure_ascii=False) + "\n")
    assert (shown[:-1].isprintable(), shown[-1], json.loads(shown)) == (True, "\n", record)
