"""A data row is never taken for the header."""

import csv
import io

import pytest
import xlsxwriter

from namedrop import NamedropError, read_posts
from namedrop.catalog.sources import read_entries


@pytest.fixture(params=["csv", "xlsx"])
def saved(request, tmp_path):
    def save(content):
        path = tmp_path / f"table.{request.param}"
        if request.param == "csv":
            path.write_text(content)
            return path
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(csv.reader(io.StringIO(content))):
                sheet.write_row(number, 0, row)
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        ",text,type\n0,a,post\n1,b,comment",
        '"","text","type","role"\n"1","a","post","user"\n"2","b","review","author"',
        ",,text,type\n0,0,a,post\n0,1,b,post",
        "text,type,role\na,post,user\nb,comment,author",
        "text,type,role\n\na,post,user\n\nb,comment,author",
        "Post\n,text,type\n0,a,post\n1,b,post",
        "Title,Weekly report\n\nsource,score,text\nx,1,a\ny,2,b",
        "Title,Weekly\nAuthor,Ana\nDate,2024-04-01\nLanguage,en\nid,score,text\n1,1,a\n2,2,b",
        ",Post,,Author\nid,text,score,username,followers\n1,a,1,ana,5\n2,b,2,bo,6",
    ],
)
def test_posts(saved, content):
    assert [post.text for post in read_posts(saved(content))] == ["a", "b"]


@pytest.mark.parametrize(
    "content",
    [
        ",title,category\n0,Frozen,film\n1,Heat,book",
        '"","name","sector"\n"1","Frozen","brand"\n"2","Heat","company"',
        "Films\ntitle,rating\nFrozen,5\nHeat,4",
        ",film,category\n0,Frozen,film\n1,Heat,drama",
    ],
)
def test_catalogs(saved, content):
    assert [entry.name for entry in read_entries(saved(content))] == ["Frozen", "Heat"]


@pytest.mark.parametrize(
    "content", ["title\nFrozen\nHeat\nGame, The\nUp", "title\nGame, The\nMatrix, The", "film\nGame, The\nUp"]
)
def test_a_title_with_a_comma_is_no_header(tmp_path, content):
    (path := tmp_path / "films.csv").write_text(content)
    names = [entry.name for entry in read_entries(path)]
    assert ("The Game" in names, len(names)) == (True, content.count("\n"))


def test_the_lines_of_a_quoted_post_are_no_header(tmp_path):
    (path := tmp_path / "posts.csv").write_text('n,text\n1,"my form:\n\nauthor,date,message\nx,y,z"\n')
    assert [post.text for post in read_posts(path)] == ["my form:\n\nauthor,date,message\nx,y,z"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (",words,kind\n0,a,post\n1,b,comment", "no column has a usual name for text"),
        ("a,post\nb,comment\nc,post", "has no header .'post' seems to be a value"),
        ("text,type,\na,post,note\nb,post,note", "either the row with 'post' or the one above it"),
    ],
)
def test_an_unclear_header_is_an_error(saved, content, message):
    with pytest.raises(NamedropError, match=message):
        list(read_posts(saved(content)))


def test_a_catalog_with_kinds_and_no_header_is_an_error(saved):
    with pytest.raises(NamedropError, match="has no header"):
        list(read_entries(saved("Frozen,film\nDune,book")))
