"""Columns, bad records, limits and filters."""

import io
import json
from datetime import UTC, datetime

import pytest

from namedrop import Entity, Entry, NamedropError, Post, Result, read_posts
from namedrop.posts.post import MAX_POST_LENGTH
from namedrop.posts.read import ReadCounts
from namedrop.results.formats import format_of
from namedrop.tables.record import MAX_NESTING, MAX_RECORD_LENGTH


def read(content, name="posts.csv", **options):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return list(read_posts(file, **options))


def sifted(content, name="posts.csv", **options):
    bad = []
    return [post.text for post in read(content, name, on_bad=bad.append, **options)], bad


def test_usual_names_and_other_columns():
    content = "Query Id,Title,Snippet,Full Text,Author,Language,Sentiment\n5,a,b,R&amp;B ,ana,en,good\n"
    meta = {"Query Id": "5", "Title": "a", "Snippet": "b", "Sentiment": "good"}
    assert read(content) == [Post("R&amp;B ", "1", None, "en", "ana", None, meta)]


def test_chosen_columns():
    content = "Report\nref,words,text\n7,hello,other\n"
    assert read(content, text_column="Words", id_column="ref") == [Post("hello", "7", meta={"text": "other"})]
    nested = '{"items": [{"post": {"words": "hi"}, "by": {"name": "ana"}}]}'
    assert read(nested, "a.json", text_column="post.words", author_column="by.name")[0][::4] == ("hi", "ana")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("id,body,message\n1,a,b\n", {}, "could be in 'body' or 'message': pass --text-column with one of 'id', "),
        ("a,b\n1,2\n", {}, "no column has a usual name for text: pass --text-column with one of 'a', 'b'"),
        (",\na,b\n1,2\n", {}, "pass --text-column with one of 'a', 'b'"),
        ('{"a": "x"}\n' * 50, {}, "no column has a usual name"),
        ('[{"a": "x"}]', {}, "no column has a usual name"),
        ("id,text\n1,a\n", {"date_column": "when"}, "no column 'when': pass --date-column"),
        ("hello\nthere\n", {"text_column": "words"}, "no header with the column 'words'"),
    ],
    ids=range(7),
)
def test_unclear_columns(content, options, message):
    with pytest.raises(NamedropError, match=message):
        sifted(content, **options)


def test_ids_are_exact():
    content = '{"id": 123456789012345678901234, "text": "a"}\n{"id": 17.0, "text": "b"}\n{"id": 0, "text": "c"}\n'
    assert [post.id for post in read(content)] == ["123456789012345678901234", "17", "0"]


def test_what_pandas_and_scrapers_write():
    content = '{"text": NaN}\n{"text": "cut \\ud83d", "n": Infinity}\n{"text": "a\tb"}\n'
    assert [post.text for post in read(content)] == ["", "cut \ufffd", "a\tb"]


@pytest.mark.parametrize(
    ("name", "content", "line", "reason", "raw"),
    [
        ("a.jsonl", '{"text":"a"}\n\n{"text": "cut\n{"text":"b"}', 3, "not valid JSON", '{"text": "cut'),
        ("a.jsonl", 'xt": "x"}\n{"text":"a"}\n{"text":"b"}', 1, "not valid JSON", 'xt": "x"}'),
        ("a.jsonl", '{"text":"a"}\n17\n{"text":"b"}', 2, "neither text nor", "17"),
        ("a.jsonl", '{"id":"1"}\n{"text":"a"}\n{"text":"b"}', 1, "no column", '{"id":"1"}'),
        ("a.jsonl", '{"text":"a"}\n{"text":["x"]}\n{"text":"b"}', 2, "is not text", '{"text":["x"]}'),
        ("a.json", '[\n{"text":"a"},\n{"text":oops},\n{"text":"b"}]', 3, "not valid JSON", '{"text":oops}'),
        ("a.csv", "id,text\n1,a\n2,x, y\n3,b", 3, "3 fields under a header of 2", "2,x, y"),
        ("a.csv", "id,text\n1,a\nrest of a post\n3,b", 3, "ends before the column", "rest of a post"),
        ("a.csv", 'id,text\n1,"open\n2,a\n3,"b"', 2, "quote is not closed", '1,"open'),
        ("a.csv", 'id,text\n1,"open\n2,a\n3,b', 2, "quote is not closed", '1,"open'),
        (
            "a.jsonl",
            b'{"text":"a","by":"\xc3\xa9"}\n{"text":"x\xff"}\n{"text":"b"}',
            2,
            "not text in the file's encoding",
            '{"text":"x\\xff"}',
        ),
    ],
)
def test_a_bad_record_is_set_aside(name, content, line, reason, raw):
    texts, [bad] = sifted(content, name)
    assert texts == ["a", "b"]
    assert (bad.file, bad.line, bad.raw) == (name, line, raw)
    assert reason in bad.reason
    with pytest.raises(NamedropError, match=reason):
        read(content, name)


def test_lines_are_counted_through_quoted_breaks():
    assert sifted('Report\n\nid,text\n1,"a\nb\nc"\n2,x,y\n')[1][0].line == 7


def test_positions_count_what_was_dropped():
    posts = read("by,text\nx,a\nx,a\nx,b,c\nx,d\n", dedupe=True, on_bad=str)
    assert [post.id for post in posts] == ["1", "4"]


def test_a_file_of_open_quotes_is_not_read_again_from_every_line():
    texts, bad = sifted("id,text\n" + 'a","b\n' * 20_000)
    assert len(texts) + len(bad) == 20_000


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (lambda: json.dumps({"text": "x" * (MAX_POST_LENGTH + 1)}), "post is over 1,000,000"),
        (lambda: json.dumps({"text": "x", "y": "x" * MAX_RECORD_LENGTH}), "record is over 16,000,000"),
        (lambda: '{"text":"x","y":' + "[" * MAX_NESTING + "]" * MAX_NESTING + "}", "nested over 100"),
        (lambda: '{"text":"x","y":' + "[" * 50_000 + "]" * 50_000 + "}", "nested over 100"),
    ],
)
def test_limits(record, reason):
    texts, [bad] = sifted(f'{{"text":"a"}}\n{record()}\n{{"text":"b"}}\n', "a.jsonl")
    assert (texts, bad.line) == (["a", "b"], 2)
    assert reason in bad.reason


def test_a_document_larger_than_a_record_is_streamed():
    items = [{"text": "x" * 500_000}] * 34
    assert len(read(json.dumps({"about": {"a": [1]}, "orderedItems": items, "count": 34}), "a.json")) == 34


def test_long_json_lines_under_another_name():
    first = json.dumps({"text": "a", "padding": "x" * 200_000})
    texts, [bad] = sifted(f'{first}\n{{"text": "cut\n{{"text": "b"}}\n', "a.json")
    assert (texts, bad.line) == (["a", "b"], 2)


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv", "tsv", "xlsx", "parquet", "csv.gz"])
def test_results_read_back(tmp_path, suffix):
    posts = [
        Post("=Heat or Up &amp; more", "1380242611781386245", datetime(2024, 3, 2, tzinfo=UTC), "en", "@ana", True),
        Post("nothing\nhere", "007"),
        Post("nothing\nhere", "007"),
        Post("Heat or Up " + "é" * 40_000, "8"),
    ]
    posts = [post._replace(meta={"label": "good"}) for post in posts]
    entities = (
        Entity(1, 5, "Heat", "film", 1.0, "full", Entry("Heat", meta={"a": "b"})),
        Entity(9, 11, "Up", "WORK", 1.0),
    )
    render, assemble = format_of(path := tmp_path / f"results.{suffix}")
    rendered = render([Result(post, entities if "Heat" in post.text else ()) for post in posts])
    (tmp_path / "spool").write_bytes(rendered)
    with path.open("wb") as file:
        assemble(tmp_path / "spool", file) if assemble else file.write(rendered)
    assert list(read_posts(path)) == posts


@pytest.mark.parametrize("edit", [{"repost": "yes"}, {"meta": "note"}])
def test_a_result_edited_to_a_wrong_type_is_set_aside(edit):
    record = {"text": "a", "entities": [], "repost": False, "meta": {}}
    texts, [bad] = sifted(f"{json.dumps(record)}\n{json.dumps(record | edit)}\n", "a.jsonl")
    assert (texts, bad.line) == (["a"], 2)


def test_dedupe():
    rows = ["Saw Heat https://t.co/a,", "saw  heat https://t.co/b,", "RT @ana: new,", "shared,true", "https://t.co/c,",
            "https://t.co/d,false"]  # fmt: skip
    posts = read("text,is_retweet\n" + "\n".join(rows), dedupe=True, counts=(counts := ReadCounts()))
    assert [post.id for post in posts] == ["1", "5", "6"]
    assert counts.repeats == 3


def test_a_repost_cell_that_is_no_truth_value_is_kept():
    posts = read("text,repost\na,Yes\nb,\nc,12\n")
    assert [(post.repost, post.meta) for post in posts] == [(True, None), (None, None), (None, {"repost": "12"})]


def test_languages():
    content = "text,lang\na,en-GB\nb,Spanish\nc,fr\nd,\n"
    assert sifted(content, langs="EN,es", counts=(counts := ReadCounts()))[0] == ["a", "b"]
    assert counts.other_languages == 2
    assert sifted('{"text": "a", "lang": "ja", "langs": ["ja", "en"]}', langs=["en"])[0] == ["a"]
    with pytest.raises(NamedropError, match="do not state their language"):
        read("text\na\n", langs="en")


@pytest.mark.parametrize("narrower", ["comment_id", "review_id", "message_id"])
def test_the_narrower_id_wins(narrower):
    assert read(f"post_id,{narrower},text\np,c,hi\n") == [Post("hi", "c", meta={"post_id": "p"})]


def test_watchs_notices_are_not_posts():
    lines = [
        {"event": "gap", "from": "2025-03-02T21:15:00Z", "to": "2025-03-04T09:00:12Z"},
        {"id": "at://a", "text": "hi", "entities": []},
        {"event": "delete", "id": "at://a", "time": "2025-03-04T09:14:09Z"},
    ]
    counts = ReadCounts()
    assert read("\n".join(map(json.dumps, lines)), "a.jsonl", counts=counts) == [Post("hi", "at://a")]
    assert (counts.not_posts, counts.bad) == (2, 0)


def test_rounded_ids_give_way_to_positions(caplog):
    posts = read("id;text\n1.76401E+18;a\n1,76401E+18;b\n12e34;c\n")
    assert [(post.id, post.meta) for post in posts] == [
        ("1", {"id": "1.76401E+18"}), ("2", {"id": "1,76401E+18"}), ("12e34", None),
    ]  # fmt: skip
    assert caplog.text.count("rounded") == 1


@pytest.mark.parametrize("role", ["id", "date", "lang", "author"])
@pytest.mark.parametrize("path", ["own", "in.own"])
def test_a_record_that_lacks_a_named_field_is_read_without_it(role, path):
    full = {"text": "b", "own": "2024-03-25", "in": {"own": "2024-03-25"}}
    content = "\n".join(map(json.dumps, [{"text": "a"}, full, {"text": "c", "user": "x", "id": 9}]))
    first, second, third = read(content, "a.jsonl", **{f"{role}_column": path})
    field = "created_at" if role == "date" else role
    assert first == Post("a", "1")
    assert str(getattr(second, field)).startswith("2024-03-25")
    assert getattr(third, field) == ("3" if role == "id" else None)


@pytest.mark.parametrize("count", [1, 1500])
def test_a_named_field_that_no_record_has_is_an_error_before_any_post(count):
    with pytest.raises(NamedropError, match="no column 'wehn': pass --date-column with one of 'text', 'when'"):
        next(read_posts(io.BytesIO(b'{"text": "a", "when": 1}\n' * count), date_column="wehn"))


def test_posts_before_a_cut_come_out_while_a_named_field_is_awaited():
    posts = read_posts(io.BytesIO(b'[{"text": "a"}, {"text": "b'), date_column="when")
    assert next(posts).text == "a"
    with pytest.raises(NamedropError, match="cut short"):
        next(posts)


def test_an_answer_with_a_message_of_its_own_is_opened_to_the_named_fields():
    content = '{"message": "ok", "data": [{"message": "hi", "ref": 7}]}'
    assert read(content, "a.json", text_column="message", id_column="ref") == [Post("hi", "7")]


def test_a_later_date_settles_the_order_of_a_nested_field(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(
        "\n".join(json.dumps({"text": "a", "at": {"day": day}}) for day in ("01/02/2024", "25/02/2024"))
    )
    assert [post.created_at.month for post in read_posts(path, date_column="at.day")] == [2, 2]


@pytest.mark.parametrize("kind", ["$oid", "$numberLong"])
def test_mongodbs_ids(kind):
    assert read(json.dumps({"_id": {kind: "65"}, "text": "a"}), "a.json") == [Post("a", "65")]


def test_a_totals_row_may_count_the_posts():
    assert sifted("id,text,likes\n1,1917,5\nTotal,1,5\n") == (["1917"], [])


def test_json_saved_by_column_names_the_cause():
    _, [bad] = sifted('{"id": {"0": 1, "1": 2}, "text": {"0": "a", "1": "b"}}', "a.json")
    assert "orient='records'" in bad.reason
