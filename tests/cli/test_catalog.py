import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from namedrop import Catalog, Entry, NamedropError
from namedrop.cli.main import main
from namedrop.cli.options import load_catalog
from namedrop.watch.live_catalog import LiveCatalog

FILMS = """id,title,year,aliases,popularity,studio
f-1,Frozen,2013,,5,Disney
f-2,Dune,1984,,1,
f-3,Dune,2021,,9,
f-4,Dune: Part Two,2024,,8,
f-5,Parasite,2019,Parásitos,,
300,Children of Dune,2003,,,
f-7,300,2006,,,
"""


def catalog(*arguments, status=0):
    result = CliRunner().invoke(main, ["catalog", *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def ids(*query):
    lines = catalog("search", "films.ndc", *query, "--json").stdout.splitlines()
    return [json.loads(line)["id"] for line in lines]


def stored():
    return Catalog.load("films.ndc")


@pytest.fixture(autouse=True)
def films(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("films.csv").write_text(FILMS, encoding="utf-8")
    catalog("build", "films.csv", "--type", "film")


def test_build_keeps_what_the_list_says():
    assert list(stored()) == list(Catalog.load("films.csv", type="film"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["films.csv"], "exists"),
        (["films.csv", "-o", "films.csv"], "overwrite"),
        (["films.ndc", "-o", "films.csv"], "not a compiled catalog"),
        (["films.csv", "-o", "new.csv"], "name it new.ndc"),
        (["films.csv", "-o", "nowhere/a.ndc"], "does not exist"),
        (["missing.ndc", "-o", "films.ndc"], "does not exist"),
        (["empty.txt", "-o", "films.ndc"], "no names"),
    ],
)
def test_build_destroys_nothing(arguments, cause):
    Path("empty.txt").touch()
    assert cause in catalog("build", *arguments, status=1).stderr
    assert (len(stored()), Path("films.csv").read_text(encoding="utf-8")) == (7, FILMS)


def test_build_sets_bad_rows_aside():
    Path("odd.csv").write_text("code,what\n1,Heat\n2,\n3,Up\n")
    assert "line 3" in catalog("build", "odd.csv", "--name-column", "what", status=3).stderr
    assert [entry.name for entry in Catalog.load("odd.ndc")] == ["Heat", "Up"]
    assert len(list(Path().glob("*.unreadable.jsonl"))) == 1


def test_add_takes_names_and_files():
    Path("more.txt").write_text("Heat\nUp\n")
    catalog("add", "films.ndc", "Node.js", "more.txt", "--type", "film")
    catalog("add", "films.ndc", "Wicked", "--id", "f-9", "--year", "2024", "--alias", "Wicked: Part I")
    assert {entry.name for entry in list(stored())[7:]} == {"Node.js", "Heat", "Up", "Wicked"}
    assert stored().get("f-9") == Entry("Wicked", "f-9", aliases=("Wicked: Part I",), year=2024)
    assert "does not exist" in catalog("add", "films.ndc", "mistyped.csv", status=1).stderr


def test_add_updates_a_known_entry_and_keeps_the_rest_of_it():
    assert "Updated: Frozen" in catalog("add", "films.ndc", "frozen", "--alias", "Congelado").stderr
    assert stored().get("f-1") == Entry("Frozen", "f-1", "film", ("Congelado",), 2013, 5, meta={"studio": "Disney"})
    assert "Already there" in catalog("add", "films.ndc", "Dune").stderr
    assert "fits 2 entries" in catalog("add", "films.ndc", "Dune", "--alias", "Duna", status=1).stderr
    catalog("add", "films.ndc", "Dune", "--alias", "Duna", "--year", "2021")
    assert (ids("duna"), len(stored())) == (["f-3"], 7)
    catalog("add", "films.ndc", "Dune", "--type", "book")
    catalog("add", "films.ndc", "Frozen", "--year", "2010")
    assert len(stored()) == 9


def test_add_does_not_take_over_an_id_unasked():
    Path("books.csv").write_text("id,title\nb-1,Beloved\nf-1,Emma\n")
    assert "belongs to 'Frozen'" in catalog("add", "films.ndc", "books.csv", status=1).stderr
    assert len(stored()) == 7
    catalog("add", "films.ndc", "books.csv", "--replace")
    assert stored().get("f-1") == Entry("Emma", "f-1")


def test_remove_takes_only_what_is_surely_meant():
    assert "no entry 'Nope'" in catalog("remove", "films.ndc", "Frozen", "Nope", status=1).stderr
    for ambiguous in ("Dune", "300"):
        assert "fits 2 entries" in catalog("remove", "films.ndc", ambiguous, status=1).stderr
    assert len(stored()) == 7
    catalog("remove", "films.ndc", "FROZEN", "f-5", "--id", "300")
    catalog("remove", "films.ndc", "Dune", "--all")
    assert ids() == ["f-4", "f-7"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("dune", ["f-3", "f-2", "f-4", "300"]),
        ("f-1", ["f-1"]),
        ("PARASITOS", ["f-5"]),
        ("part two", ["f-4"]),
        ("parasyte", ["f-5"]),
        ("zendu", []),
        ("(", []),
    ],
)
def test_search(query, expected):
    assert ids(query) == expected


def test_search_exports_what_add_reads():
    catalog("add", "films.ndc", "1917", "--require", "Mendes, Sam", "--exclude", "war", "--alias", "a|b")
    Path("all.jsonl").write_bytes(catalog("search", "films.ndc", "--json", "-n", "0").stdout_bytes)
    catalog("add", "copy.ndc", "all.jsonl")
    assert set(Catalog.load("copy.ndc")) == set(stored())
    assert "There are more" in catalog("search", "films.ndc", "-n", "2").stderr


def test_names_cannot_command_the_terminal():
    added = catalog("add", "films.ndc", "Evil\x1b]0;title\x07")
    shown = catalog("search", "films.ndc", "evil")
    assert "Evil\\x1b" in added.stderr
    assert "Evil\\x1b" in shown.stdout


def test_info():
    facts = json.loads(catalog("info", "films.ndc", "--json").stdout)
    assert (facts["format"], facts["types"], facts["aliases"], facts["years"]) == (1, {"film": 7}, 1, [1984, 2024])
    assert "a list, not compiled" in catalog("info", "films.csv").stdout


@pytest.mark.parametrize("source", ["lists/movies.dat", "lists"])
def test_add_reads_any_list_or_folder(source):
    Path("lists").mkdir()
    Path("lists/movies.dat").write_text("6::Heat (1995)::Crime\n")
    catalog("add", "films.ndc", source)
    assert (stored().get("6").name, len(stored())) == ("Heat", 8)


@pytest.mark.parametrize("source", ["gone.ods", "gone.pq"])
def test_a_missing_list_is_not_a_name(source):
    assert "does not exist" in catalog("add", "films.ndc", source, status=1).output


@pytest.mark.parametrize("load", [load_catalog, lambda *arguments: LiveCatalog(*arguments).current()])
def test_rows_with_no_name_are_passed_over(load, caplog):
    Path("gaps.csv").write_text("id,title\n1,Dune\n2,\n3, \n4,Heat\n")
    assert [entry.name for entry in load([Path("gaps.csv")], None)] == ["Dune", "Heat"]
    [warning] = caplog.messages
    assert "2 catalog row(s) with no name. The first is gaps.csv, line 3" in warning
    Path("gaps.csv").write_text("id,title\n1,Dune\n2,I, Tonya\n")
    with pytest.raises(NamedropError, match="line 3"):
        load([Path("gaps.csv")], None)


def test_a_name_given_beside_a_list_keeps_what_the_list_says():
    Path("more.csv").write_text("name,aliases\nHeat,Fuego\n")
    catalog("add", "new.ndc", "more.csv", "Heat")
    assert list(Catalog.load("new.ndc")) == [Entry("Heat", aliases=("Fuego",))]


def test_an_export_keeps_columns_that_are_named_like_fields():
    Catalog([entry := Entry("Heat", meta={"id": "5.01E+12", "year": "TBA", "votes": "7"})]).save("odd.ndc")
    Path("odd.jsonl").write_bytes(catalog("search", "odd.ndc", "--json").stdout_bytes)
    assert list(Catalog.load("odd.jsonl")) == [entry]


def test_removing_an_entry_never_takes_one_that_is_named_like_its_id():
    films = stored()
    [removed] = films.remove(films.get("300"))
    with pytest.raises(NamedropError, match="no entry"):
        films.remove(removed)
    assert films.get("f-7").name == "300"


def test_a_name_is_read_as_in_a_list():
    written = ["Heat (1995)", "Matrix, The", "(500) Days of Summer"]
    Path("more.txt").write_text("\n".join(written))
    catalog("add", "new.ndc", *written)
    assert list(Catalog.load("new.ndc")) == list(Catalog.load("more.txt"))
    catalog("add", "films.ndc", "Dune (1984)", "--alias", "Duna")
    assert ids("duna") == ids("Dune (1984)") == ["f-2"]
    assert "no entry" in catalog("remove", "films.ndc", "Dune (2000)", status=1).stderr
    catalog("remove", "films.ndc", "Dune (1984)")
    assert (stored().get("f-2"), len(stored())) == (None, 6)


def test_type_fills_an_export_as_it_does_its_catalog():
    Catalog(["Heat", Entry("Up", "u-1"), Entry("Emma", type="book")]).save("mixed.ndc")
    Path("mixed.jsonl").write_bytes(catalog("search", "mixed.ndc", "--json").stdout_bytes)
    expected = {Entry("Heat", type="film"), Entry("Up", "u-1", "film"), Entry("Emma", type="book")}
    assert set(Catalog.load("mixed.jsonl", type="film")) == set(Catalog.load("mixed.ndc", type="film")) == expected
