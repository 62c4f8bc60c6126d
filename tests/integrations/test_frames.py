import re
from datetime import date
from pathlib import Path

import pytest

from namedrop import Entry, NamedropError, Recognizer
from namedrop.integrations.frames import mentions

pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")

TEXTS = ["😀 saw Dune", None, "", "Heat, then Dune"]
DATES = [date(1984, 5, 1), None, None, date(2021, 5, 1)]


@pytest.fixture(scope="module")
def recognizer():
    dunes = [Entry("Dune", f"f-{year}", "film", year=year) for year in (1984, 2021)]
    return Recognizer([*dunes, Entry("Heat", "007", "film", meta={"studio": "WB"})], threshold=0)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_pandas_rows_keep_their_posts_index(recognizer, dtype):
    frame = pandas.DataFrame({"text": pandas.Series(TEXTS, dtype=dtype), "date": pandas.to_datetime(DATES)})
    frame.index = list("abcd")
    found = mentions(frame["text"], recognizer, dates=frame["date"], catalog_only=True)
    assert list(found["entry_id"].items()) == [("a", "f-1984"), ("d", "007"), ("d", "f-2021")]
    assert (found["start"].tolist(), found["entry_studio"].iloc[1]) == ([6, 0, 11], "WB")
    assert len(frame.join(found)) == 5


def test_polars_rows_have_their_posts_position(recognizer):
    found = mentions(polars.Series(TEXTS), recognizer, dates=polars.Series(DATES), catalog_only=True)
    assert found.select("row", "mention", "entry_year").rows() == [
        (0, "Dune", 1984),
        (3, "Heat", None),
        (3, "Dune", 2021),
    ]


@pytest.mark.parametrize("library", [pandas, polars])
def test_the_table_is_what_tag_gives_and_keeps_its_types_when_empty(recognizer, library):
    text = "saw Dune for $8"
    found, empty = (mentions(library.Series(texts), recognizer) for texts in ([text], []))
    assert found["mention"].to_list() == [entity.text for entity in recognizer.tag(text).entities]
    assert (len(empty), list(empty.dtypes)) == (0, list(found.dtypes))


@pytest.mark.parametrize("cell", [TEXTS[:1], tuple(TEXTS[:1]), pandas.Series(TEXTS[:1]).to_numpy()])
def test_a_column_of_lists_is_not_read_as_text(recognizer, cell):
    with pytest.raises(NamedropError, match="pass a column of text"):
        mentions(pandas.Series([cell]), recognizer)


def test_wrong_arguments(recognizer):
    with pytest.raises(NamedropError, match="pass a pandas or Polars Series"):
        mentions(pandas.DataFrame({"text": TEXTS}), recognizer)
    with pytest.raises(NamedropError, match="4 posts and 1 dates"):
        mentions(polars.Series(TEXTS), recognizer, dates=polars.Series(DATES[:1]))


def test_jupyter_shows_highlights_and_no_markup_of_the_post(recognizer):
    shown = recognizer.find("😀 <script>x</script> saw Dune & left")._repr_html_()
    assert "😀 &lt;script&gt;x&lt;/script&gt; saw <mark" in shown
    assert "film: Dune</bdi></mark> &amp; left" in shown


def test_the_docs_join_posts_with_a_score_and_a_repeated_index(recognizer, monkeypatch):
    posts = pandas.DataFrame({"text": ["saw Dune", "saw Heat"], "author": ["al", "bo"], "score": [7, 9], "date": None})
    posts.index = [0, 0]
    monkeypatch.setattr(pandas, "read_csv", lambda _: posts)
    docs = (Path(__file__).parents[2] / "docs" / "pipelines.md").read_text("utf-8")
    exec(re.search(r"(?s)import pandas.*?(?=```)", docs)[0], names := {"recognizer": recognizer})
    rows = names["joined"][["entry_name", "author", "score_post"]].to_numpy().tolist()
    assert rows == [["Dune", "al", 7], ["Heat", "bo", 9]]


def test_a_repeated_index_is_named(recognizer, caplog):
    assert len(mentions(pandas.Series(["saw Dune", "saw Heat"], index=[0, 0]), recognizer, catalog_only=True)) == 2
    assert "index repeats" in caplog.text
