"""Which columns and fields are read."""

import io
import json
import re
from datetime import UTC, datetime

import pyarrow
import pyarrow.parquet
import pytest

from namedrop import NamedropError, Post, read_posts
from namedrop.posts.read import ReadCounts

TIME = datetime(2024, 3, 25, 21, 10, tzinfo=UTC)


def read(content, **options):
    file = io.BytesIO((content if isinstance(content, str) else json.dumps(content)).encode())
    file.name = "posts.csv"
    return list(read_posts(file, **options))


def texts(content, **options):
    return [post.text for post in read(content, **options)]


@pytest.mark.parametrize(
    "header",
    [
        "title,body",
        "Title,Text",
        "title,selftext",
        "headline,content",
        "post_title,post_text",
        "title,description",
        "review_title,review_body",
    ],
)
def test_a_title_and_its_body_are_both_read(header):
    rows = "a,b\nc,\n,d\ne,NA\nf,[removed]\nSaw,Saw Heat"
    assert texts(f"{header}\n{rows}") == ["a\n\nb", "c", "d", "e", "f", "Saw Heat"]


@pytest.mark.parametrize("header", ["post_title,comment_body", "title,comment", "Title,Full Text", "video_title,text"])
def test_the_title_of_something_else_is_not_read(header):
    assert texts(f"{header}\na,b") == ["b"]


def test_submissions_and_comments_in_one_table():
    assert texts("title,selftext,body\na,b,\n,,c") == ["a\n\nb", "c"]


def test_a_totals_row_is_no_title():
    assert texts("title,score,body\na,4,b\nTotal,4,") == ["a\n\nb"]


def test_several_text_columns():
    assert read("q,a,title\nx,y,z", text_column=["a", "q"]) == [Post("y\n\nx", "1", meta={"title": "z"})]
    assert texts("title,body\nx,y", text_column="body") == ["y"]
    assert texts([{"q": "x"}, {"q": "x", "a": {"b": "y"}}], text_column=["q", "a.b"]) == ["x", "x\n\ny"]
    with pytest.raises(NamedropError, match="no column 'b'"):
        read("q,a\nx,y", text_column=["q", "b"])


@pytest.mark.parametrize("missing", ["NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "None", "\\N"])
def test_a_missing_value_is_no_id_author_or_language(missing):
    content = f"id,date,author,lang,is_retweet,text\n{','.join([missing] * 5)},hi"
    assert read(content) == [Post("hi", "1")]


@pytest.mark.parametrize("key", ["attachments", "comments", "replies", "children", "media", "photos"])
@pytest.mark.parametrize("field", ["content", "message", "title", "body"])
def test_a_post_is_not_replaced_by_its_own_list(field, key):
    record = {field: "the post", key: [{"text": "a part of it"}]}
    assert texts(record) == texts(record, text_column=field) == ["the post"]


def test_a_post_with_an_author_keeps_any_list():
    assert texts({"author": "ana", "message": "the post", "data": [{"message": "a part"}]}) == ["the post"]


@pytest.mark.parametrize("post", [{"content": "a", "caption": "b"}, {"author": "ana", "words": "a"}])
def test_comments_do_not_stand_in_for_unclear_text(post):
    with pytest.raises(NamedropError, match="pass --text-column"):
        read(post | {"comments": [{"text": "nice"}]})


def test_attachments_do_not_stand_in_for_missing_text():
    bad = []
    assert texts([{"text": "a"}, {"user": "ana", "attachments": [{"title": "photo.jpg"}]}], on_bad=bad.append) == ["a"]
    assert len(bad) == 1


@pytest.mark.parametrize(
    "page",
    [
        {"message": "ok", "timestamp": 1711401000, "data": [{"text": "a"}]},
        {"title": "Export", "reviews": [{"text": "a"}]},
        {"id": 1, "title": "Thread", "posts": [{"text": "a"}]},
        {"video": "v", "comments": [{"text": "a"}]},
    ],
)
def test_a_page_is_opened(page):
    assert texts(page) == ["a"]


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("tweet_created", "2024-03-25 13:10:00 -0800"),
        ("timestamp_utc", "1711401000.0"),
        ("takenAt", "1711401000000"),
        ("creation_time", "2024-03-25T21:10:00"),
        ("Date of review", "25/03/2024 21:10"),
        ("when", "2024-03-25 21:10"),
        ("Date (Europe/London)", "25 March 2024 21:10"),
    ],
)
def test_a_date_is_found_by_its_words_and_value(column, value):
    others = "user_created_at,updated_time,watch_time,release_date"
    [post] = read(f"{others},{column},text\n2020-01-01,2025-01-01 10:00,1711400000,1999-03-31,{value},hi")
    assert (post.created_at, post.meta[column]) == (TIME, value)


@pytest.mark.parametrize(
    ("column", "value"), [("post_time", "morning"), ("views", "1711401000"), ("premiere", "2024-03-25")]
)
def test_other_columns_are_no_dates(column, value):
    assert read(f"{column},text\n{value},hi")[0].created_at is None


def test_a_date_that_the_first_row_lacks():
    assert [post.created_at for post in read("tweet_created,text\nNA,a\n1711401000,b")] == [None, TIME]


@pytest.mark.parametrize("column", ["from_user", "authorDisplayName", "Posted By", "post_owner.username", "name"])
def test_an_author_is_found_by_its_words(column):
    others = "tweet_id,user_id,user_location,in_reply_to_user,profile"
    assert read(f"{others},{column},text\n1,5,Porto,bo,https://a.example,ana,hi")[0].author == "ana"


def test_a_products_name_is_no_author():
    assert read("name,review\nKettle,hi")[0].author is None


def test_the_columns_are_reported():
    read("title,body,tweet_created\na,b,2024-03-25", counts=(counts := ReadCounts()))
    assert counts.columns == {"text": ["title", "body"], "id": [], "date": ["tweet_created"], "lang": [], "author": []}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([["Saw ", {"type": "bold", "text": "Dune"}], "plain"], ["Saw Dune", "plain"]),
        ([{"id": "1", "text": "a"}, None], ["a", ""]),
        ([{"rendered": "a"}], ["a"]),
        ([[{"value": {"body": "a"}}, {"value": {"body": "b"}}], []], ["a\nb", ""]),
    ],
)
def test_the_advice_for_nested_text_works(values, expected):
    records = [{"text": value} for value in values]
    with pytest.raises(NamedropError, match="is not text") as raised:
        read(records)
    assert texts(records, text_column=re.search(r"--text-column ([\w.]+)", str(raised.value))[1]) == expected


def test_a_path_reaches_into_parquet_whose_first_row_is_flat(tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"caption": [None, {"text": "a"}]}), path := tmp_path / "a.parquet")
    assert [post.text for post in read_posts(path, text_column="caption.text")] == ["", "a"]
