"""The same posts, however the file was saved."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import sys
import threading
import tracemalloc
import zipfile
from datetime import UTC, datetime
from importlib import import_module
from itertools import islice

import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from namedrop import NamedropError, Post, read_posts
from namedrop.tables import sheet_size

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

HEADER = ["id", "date", "text"]
ROWS = [
    ["1380242611781386245", "2024-03-02 21:10:00", 'vi "Amélie", qué película\notra vez'],
    ["007", "2024-03-25 09:00:00", "it’s Heat; señor José está aquí"],
]
POSTS = [Post(text, post_id, datetime.fromisoformat(date + "Z")) for post_id, date, text in ROWS]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
JSON_LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def as_csv(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def read(content, name="posts.csv", **options):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return list(read_posts(file, **options))


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def parquet(table):
    pyarrow.parquet.write_table(table, file := io.BytesIO())
    return file.getvalue()


SAVED = {
    "clean": as_csv(),
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "pipes": as_csv(delimiter="|"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "Windows lines": as_csv().replace("\n", "\r\n"),
    "old Mac lines": as_csv().replace("\n", "\r"),
    "no last line end": as_csv().rstrip(),
    "BOM": as_csv().encode("utf-8-sig"),
    "Excel's CSV": as_csv().encode("cp1252"),
    "Excel's Unicode text": as_csv(delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "sep line": "sep=;\n" + as_csv(delimiter=";"),
    "title rows": "Weekly report\n\n" + as_csv(),
    "export details": "Title,Films\nDate,2024-04-01\n,,\n" + as_csv(),
    "empty rows": as_csv([HEADER, [], ROWS[0], ["", "", ""], ROWS[1], [" "]]),
    "header case": as_csv([[" ID", "Date ", "Full Text"], *ROWS]),
    "trailing separator": as_csv([[*row, ""] for row in (HEADER, *ROWS)]),
    "joined files": as_csv([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "totals": as_csv([HEADER, *ROWS, ["Total", "", ""]]),
    "code fence": f"```csv\n{as_csv()}```\n",
    "JSON Lines": JSON_LINES,
    "JSON Lines in UTF-16": JSON_LINES.encode("utf-16"),
    "JSON array": json.dumps(RECORDS),
    "indented JSON": json.dumps(RECORDS, indent=2),
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped JSON": json.dumps({"message": "ok", "count": 2, "items": RECORDS}),
    "Excel": workbook(Notes=[["About this export"]], Posts=[["Report"], [], HEADER, ROWS[0], [], ROWS[1]]),
    "Excel in two sheets": workbook(A=[HEADER, ROWS[0]], B=[HEADER, ROWS[1]]),
    "Parquet": parquet(pyarrow.Table.from_pylist(RECORDS)),
}
PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}


@pytest.mark.parametrize("name", ["posts.csv", "stdin"])
@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving(way, name):
    assert read(SAVED[way], name) == POSTS


@pytest.mark.parametrize("way", ["clean", "JSON Lines", "Parquet"])
@pytest.mark.parametrize("suffix", PACKERS)
def test_compression_in_several_members(suffix, way):
    data = SAVED[way] if isinstance(SAVED[way], bytes) else SAVED[way].encode()
    assert read(PACKERS[suffix](data[:50]) + PACKERS[suffix](data[50:]), "stdin") == POSTS


def test_reddits_long_window():
    frame = bytearray(zstd.ZstdCompressor().compress(JSON_LINES.encode(), zstd.ZstdCompressor.FLUSH_BLOCK))
    frame[5] = (31 - 10) << 3  # the header's window size
    assert read(bytes(frame) + b"\x01\0\0", "RC_2024-01.zst") == POSTS


@pytest.mark.parametrize("suffix", PACKERS)
@pytest.mark.parametrize("form", ["{}\n", '{{"text": "{}"}}\n', '  {{"text": "{}"}},\n'])
def test_a_cut_archive_is_an_error_after_its_readable_part(tmp_path, suffix, form):
    texts = [f"post {number * 7919}" for number in range(20_000)]
    lines = ("[\n" if form[0] == " " else "") + "".join(map(form.format, texts))
    packed = PACKERS[suffix](lines.encode(), **{"compresslevel": 1} if suffix == "bz2" else {})
    (path := tmp_path / f"posts.{suffix}").write_bytes(packed[:-200])
    got = []
    with pytest.raises(NamedropError, match="cut short"):
        got.extend(post.text for post in read_posts(path))
    assert len(got) > 5000
    assert got == texts[: len(got)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SAVED["Parquet"][:-20], "cut short or damaged"),
        (SAVED["Excel"][:-200], "damaged or locked"),
        (gzip.compress(b"a post\n" * 100)[:10] + b"\xff" * 20, "damaged"),
        (SAVED["indented JSON"][:-30], "line 7: the JSON is cut short"),
        (b"\x00\x01\x02" * 100, "not text"),
    ],
    ids=range(5),
)
def test_damaged_files(content, message):
    with pytest.raises(NamedropError, match=message):
        read(content, "posts")


def test_a_zip_archive_is_named_as_one():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("data/tweets.js", "[]")
    with pytest.raises(NamedropError, match="unzip it"):
        read(file.getvalue())


def test_a_workbook_over_the_limit(monkeypatch):
    monkeypatch.setattr(sheet_size, "MAX_WORKBOOK_BYTES", 100)
    with pytest.raises(NamedropError, match="save it as CSV"):
        read(SAVED["Excel"])


def test_typed_cells():
    time = datetime(2024, 3, 2, 21, 10)
    expected = [Post("1917", "17", time.replace(tzinfo=UTC), meta={"score": -3})]
    posts = read(workbook(A=[[*HEADER, "score"], [17, time, 1917, -3]]))
    assert (posts, type(posts[0].meta["score"])) == (expected, int)
    nanoseconds = pyarrow.array([1709413800_000_000_001], pyarrow.timestamp("ns", "Europe/Madrid"))
    assert read(parquet(pyarrow.table({"id": [17], "date": nanoseconds, "text": ["1917"], "score": [-3]}))) == expected


def test_choosing_a_sheet():
    book = workbook(A=[["text"], ["one"]], B=[["two"], ["three"]])
    assert [post.text for post in read(book, sheet="B")] == ["two", "three"]
    with pytest.raises(NamedropError, match="one of 'A', 'B'"):
        read(book, sheet="C")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1251", "Вчера смотрели фильм, очень понравилось"), ("cp932", "昨日、映画を見ました。とても面白かった"),
     ("cp1252", "qué película, señor"), ("utf-16", "ok 😊 é"), ("utf-8", "é")],
)  # fmt: skip
def test_encodings_across_chunks(encoding, text):
    texts = ["plain text"] * 8000 + [text] * 4000
    assert [post.text for post in read("\n".join(texts).encode(encoding), "posts.txt")] == texts


def test_a_stated_encoding():
    assert read("text\nŁódź".encode("cp1250"), encoding="cp1250")[0].text == "Łódź"
    for encoding in ("klingon", "hex"):
        with pytest.raises(NamedropError, match="not an encoding"):
            read("text\nhello", encoding=encoding)
    with pytest.raises(NamedropError, match="cannot be read as utf-16"):
        read("text\nhello".encode("utf-16-le"), encoding="utf-16")


@pytest.mark.parametrize(
    "texts",
    [
        ["hello, text me later", "ok"],
        ["[spoilers] the end", "{not json}"],
        ['"Heat" is on', '"'],
        ["my name, my date", "a post", "text", "a, b, c"],
        ["one line\x0cstill\x85one"],
        ["BZh9 is no archive"],
    ],
)
def test_plain_lines_stay_whole(texts):
    assert [post.text for post in read("\n\n".join(texts), "posts.txt")] == texts


def test_tab_separated_text_with_no_quoting():
    texts = ['"Heat" is on', '"never closed', "plain", 'ends with one"']
    content = "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)
    assert [post.text for post in read(content, "posts.tsv")] == texts


def test_one_column_keeps_its_commas():
    assert [post.text for post in read('text\nwell, well\n"a, ""b""\nc"\n')] == ["well, well", 'a, "b"\nc']


def test_repeated_and_blank_column_names_lose_nothing():
    assert read(",text,tag,tag\n0,hi,a,b\n")[0].meta == {"column 1": "0", "tag": "a", "tag (column 4)": "b"}


TEXTS = st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\0"), min_size=1), min_size=1, max_size=8)


@given(TEXTS, st.sampled_from(",;|"))
def test_any_text_survives_csv(texts, delimiter):
    rows = [["id", "text"], *enumerate(texts, 1)]
    assert [post.text for post in read(as_csv(rows, delimiter=delimiter))] == texts


class Trickle(io.RawIOBase):
    def __init__(self, data, step):
        self.data, self.step = io.BytesIO(data), step

    def read(self, size=-1):
        return self.data.read(self.step)


@given(TEXTS, st.integers(1, 40), st.sampled_from([None, 1]))
def test_json_is_the_same_wherever_its_chunks_end(texts, step, indent):
    document = json.dumps([{"text": text, "n": -12.5e3} for text in texts], indent=indent, ensure_ascii=False)
    assert [post.text for post in read_posts(Trickle(document.encode(), step))] == texts


@given(st.lists(st.sampled_from([*'{}[]",:\n\t;\\é1 ', '"text"', '"data"', "text", "id"]), max_size=30).map("".join))
def test_noise_gives_posts_or_a_message(noise):
    for name in ("a.csv", "a.json", "a.jsonl", "a.txt"):
        try:
            assert all(isinstance(post.text, str) for post in read(noise, name, on_bad=str))
        except NamedropError as error:
            assert name in str(error)


@pytest.mark.parametrize("arrivals", [("one\n", "two\n"), ('{"text":"one"}\n', '{"text":"two"}\n'),
                                      ("id,text\n1,one\n", '2,"two"\n')])  # fmt: skip
def test_stdin_yields_posts_as_they_arrive(monkeypatch, arrivals):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "wb", buffering=0) as pipe:
        monkeypatch.setattr(sys, "stdin", stdin)
        posts, got = read_posts("-"), []
        for arrival in arrivals:
            pipe.write(arrival.encode())
            reader = threading.Thread(target=lambda: got.append(next(posts).text), daemon=True)
            reader.start()
            reader.join(120)
        assert got == ["one", "two"]


@pytest.mark.parametrize(("head", "row"), [("id,text\n", '1,"a, b"\n'), ("", '{"text":"a"}\n'), ("[", '{"text":"a"},')])
def test_memory_does_not_grow(head, row):
    file = io.BytesIO((head + row * 1_000_000).encode())
    tracemalloc.start()
    try:
        assert sum(1 for _ in islice(read_posts(file), 15_000)) == 15_000
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_folders(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b/2.txt.gz").write_bytes(gzip.compress(b"two"))
    for name in ("a.txt", "README.txt", "LICENSE", ".hidden.txt", "~$a.xlsx", "photo.jpg"):
        (tmp_path / name).write_text("one")
    assert list(read_posts(tmp_path, tmp_path / "a.txt")) == [Post("one", "1"), Post("two", "2"), Post("one", "3")]
    (tmp_path / "empty").mkdir()
    with pytest.raises(NamedropError, match="holds no"):
        read_posts(tmp_path / "empty")
    with pytest.raises(NamedropError, match="does not exist"):
        read_posts(tmp_path / "a.txt", tmp_path / "missing.csv")


@pytest.mark.parametrize("text", ["é", "\ufeff", "😀" * 30, "é" + "😀" * 30], ids=range(4))
@pytest.mark.parametrize("step", [1, 2, 3])
def test_a_read_that_ends_inside_the_first_accent(step, text):
    assert [post.text for post in read_posts(Trickle(f'[{{"text": "{text}"}}]'.encode(), step))] == [text]


@pytest.mark.parametrize("number", [2**64 - 1, 2**64, 2**64 + 1, -(2**63), -(2**63) - 1, 10**30 + 1, 1.5e30, "1" * 30])
@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": "), (",\t", ":\t")])
@pytest.mark.parametrize("in_list", [False, True])
def test_long_integers_in_json_lines_stay_whole(number, separators, in_list):
    metas = [{"n": number}, {"user": {"n": number}}, {"n": [number]}, {"n": [0, number]}]
    records = [{"text": "é"} | meta for meta in metas]
    lines = [json.dumps([record] if in_list else record, separators=separators) for record in records]
    assert repr([post.meta for post in read("\n".join(lines), "posts.jsonl")]) == repr(metas)


def test_blank_cells_of_a_workbook_are_missing_values():
    posts = read(workbook(A=[[*HEADER, "likes"], [None, None, "a", None], [17, None, None, 0]]))
    assert posts == [Post("a", "1", meta={"likes": None}), Post("", "17", meta={"likes": 0})]


def test_a_folder_reads_what_only_looks_like_a_document_and_names_what_it_skips(tmp_path, caplog):
    read_names = ["Notice board/a.txt", "_2024/a.txt", "licence-plate-tweets.csv", "readme_replies.jsonl"]
    skipped = [".old/a.txt", "LICENSE-MIT", "README.txt", "_temporary/a.txt", "page.html"]
    for name in (*read_names, *skipped, ".DS_Store", "_SUCCESS"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f'"{name}"' if name.endswith("l") else name)
    assert [post.text for post in read_posts(tmp_path)] == read_names
    [warning] = caplog.messages
    assert all(name.split("/")[0] in warning for name in skipped)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("messages.html", '<!DOCTYPE html>\n<html><body>\n<div class="text">\nhi\n</div>'),
        ("report.xls", "\ufeff\n<table border=1>\n<tr><td>text</td></tr>"),
        ("report.xls", '<?xml version="1.0"?>\n<Workbook>'),
        ("report.xls", "<p>Report</p>\n<table>"),
        ("stdin", '<html xmlns:x="urn:schemas-microsoft-com:office:excel">\n<body>'),
        ("posts.csv", "<HTML>\n<HEAD><TITLE>Sign in</TITLE>"),
    ],
)
def test_markup_is_refused(name, content):
    with pytest.raises(NamedropError, match="is a web page or XML: export it as JSON"):
        read(content, name)


def test_posts_may_start_with_an_angle_bracket():
    assert len(read("<user> saw Heat\n<3 this", "posts.txt")) == 2


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1252", "Amélie;2001"), ("cp1252", "£5 for a coffee;2001"), ("cp1251", "Брат;1997"),
     ("cp1250", "Łódź jest piękna, byłem tam wczoraj z przyjaciółmi;2001"),
     ("cp1253", "Χθες είδαμε μια πολύ καλή ταινία;2001"), ("cp1256", "شاهدت فيلما رائعا أمس في القاهرة;2001")],
)  # fmt: skip
def test_a_small_file_in_a_code_page(encoding, text, caplog):
    posts = read(f"title;year\n{text}\nHeat;1995\n".encode(encoding))
    assert posts[0].text == text.partition(";")[0]
    assert "is not UTF-8" in caplog.text


def test_an_unsure_encoding_is_an_error(monkeypatch):
    guesses = [{"encoding": "Windows-1251", "confidence": 0.03}, {"encoding": "Windows-1253", "confidence": 0.02}]
    monkeypatch.setattr("chardet.detect_all", lambda sample, **options: guesses)
    with pytest.raises(NamedropError, match=r"could be Windows-1251 or Windows-1253: .* --encoding"):
        read("text\nЯ".encode("cp1251"))
    assert read("text\nЯ".encode("cp1251"), encoding="cp1251")[0].text == "Я"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_stated_code_page_does_not_garble_unicode(encoding):
    assert read("text\nAmélie".encode(encoding), encoding="cp1251")[0].text == "Amélie"


@pytest.mark.parametrize("text", ["Amélie", "it’s at the café 😀", "Привет мир", "今日は映画を見た"])
@pytest.mark.parametrize("damaged", [b"caf\xe9 at 8", b"cut \xf0\x9f"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_stray_byte_in_utf8_costs_only_its_row(text, damaged, step):
    bad = []
    posts = read(b"\n".join([b"text", *[text.encode(), damaged][::step], b""]), on_bad=bad.append)
    assert ([post.text for post in posts], len(bad)) == ([text], 1)


def test_utf8_long_after_a_stray_byte_is_not_garbled():
    content = b"text\ncaf\xe9 at 8\n" + b"plain text\n" * 20_000 + "Amélie’s café\n".encode()
    with pytest.raises(NamedropError, match=r"mixes UTF-8 .* --encoding utf-8"):
        read(content)
    assert read(content, encoding="utf-8", on_bad=str)[-1].text == "Amélie’s café"


@pytest.mark.parametrize(("encoding", "text"), [("cp1252", "«CAFÉ»"), ("gb18030", "谢谢支持，一直喜欢")])
def test_a_stated_code_page_settles_a_chance_likeness_to_utf8(encoding, text):
    assert read(f"text\n{text}\n".encode(encoding), encoding=encoding)[0].text == text


def test_a_stated_code_page_does_not_garble_utf8_with_a_stray_byte():
    content = b"text\n" + "Amélie\n".encode() * 30 + b"caf\xe9 at 8\n"
    assert {post.text for post in read(content, encoding="cp1252", on_bad=str)} == {"Amélie"}
