"""Catalogs from data frames, mappings and dicts."""

import numpy as np
import pyarrow as pa
import pytest

from namedrop import Catalog, Entry, NamedropError, Recognizer

pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")

COLUMNS = {"title": ["Heat", "1917"], "year": [1995, None], "aliases": [["Fuego"], None], "studio": ["WB", None]}
ENTRIES = [Entry("Heat", type="film", aliases=("Fuego",), year=1995, meta={"studio": "WB"}), Entry("1917", type="film")]


@pytest.mark.parametrize(
    "make",
    [
        pandas.DataFrame,
        lambda columns: pandas.DataFrame(columns).convert_dtypes(),
        lambda columns: pandas.DataFrame(columns).set_index("title"),
        lambda columns: pandas.DataFrame(columns).to_dict("records"),
        lambda columns: pa.table(columns).to_pandas(),
        lambda columns: polars.DataFrame(columns).iter_rows(named=True),
        polars.DataFrame,
        pa.table,
        dict,
    ],
    ids=["pandas", "nullable", "indexed", "dicts", "arrays", "iterator", "polars", "arrow", "columns"],
)
def test_tables(make):
    assert list(Catalog(make(COLUMNS), type="film")) == ENTRIES


@pytest.mark.parametrize("library", [pandas, polars])
def test_one_column_holds_names_whatever_its_header(library):
    frame = library.DataFrame({"watchlist": ["Heat", "Up"]})
    assert list(Catalog(frame)) == list(Catalog(frame["watchlist"])) == [Entry("Heat"), Entry("Up")]
    assert len(Catalog(frame[:0])) == 0


@pytest.mark.parametrize(
    "value",
    [
        ["Coke", "Cola"],
        ("Coke", "Cola"),
        {"Cola", "Coke"},
        np.array(["Coke", "Cola"]),
        "Coke|Cola",
        {"aka": "Coke;Cola"},
    ],
)
def test_names_with_their_aliases(value):
    catalog = Recognizer({"Coca-Cola": value, "Pepsi": None, "Title": []}).catalog
    assert list(catalog) == [Entry("Coca-Cola", aliases=("Coke", "Cola")), Entry("Pepsi"), Entry("Title")]


def test_rows_by_their_ids():
    assert list(Catalog({"f1": {"title": "Heat"}, "f2": Entry("Up", "f2")})) == [Entry("Heat", "f1"), Entry("Up", "f2")]


def test_dicts_among_names():
    catalog = Catalog(["Up", {"name": "Heat", "year": np.int64(1995)}, Entry("Ran")])
    catalog.add({"company": "Zorvex", "ticker": "ZORV"})
    zorvex = Entry("Zorvex", meta={"ticker": "ZORV"})
    assert list(catalog) == [Entry("Up"), Entry("Heat", year=1995), Entry("Ran"), zorvex]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (pandas.DataFrame({"a": ["Heat"], "b": [1]}), "head it 'name' or 'title'"),
        (pandas.DataFrame({"title": ["Heat", None]}), "row 2 .* 'title' is empty"),
        ({"name": "Heat", "year": 1995}, "pass rows"),
        ({"film": ["Heat", "Up"], "book": ["Emma"]}, "read as headers"),
        ({"Heat": 1995}, "map each name to its aliases"),
        (polars.LazyFrame({"title": ["Heat"]}), "cannot read a LazyFrame"),
    ],
    ids=range(6),
)
def test_what_is_unclear_is_refused(given, message):
    with pytest.raises(NamedropError, match=message):
        Catalog(given)
