import gzip
import io
import json
from datetime import date

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Catalog, Entry, NamedropError
from namedrop.catalog.sources import catalog_groups, read_entries

ITEM = "http://www.wikidata.org/entity/"


def read(content, name="list.csv", **options):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return list(read_entries(file, **options))


def names(*arguments, **options):
    return [entry.name for entry in read(*arguments, **options)]


ODD = ["1917", "NA", "None", "007", "null", "I, Tonya", "#Alive", "[REC]", '"Crocodile" Dundee', "(500) Days of Summer",
       "Some Girl(s)", "Blade Runner 2049", "Title", "Total"]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\n".join(ODD)),
        ("a.csv", "\n".join(ODD)),
        ("a.csv", "Title\n" + "\n".join(ODD)),
        ("a.csv", "My films\n\ntitle\n" + "\n".join(ODD)),
        ("a.tsv", "title\tyear\n" + "".join(f"{name}\t\n" for name in ODD)),
        ("a.json", json.dumps(ODD)),
        ("a.json", json.dumps({"films": ODD})),
        ("a.json", json.dumps([{"Game": 1917 if name == "1917" else name} for name in ODD])),
    ],
    ids=range(8),
)
def test_names_stay_names(name, content):
    assert names(content, name) == ODD


@given(st.lists(st.text("ab 1é;'", min_size=1).filter(str.strip), min_size=1))
def test_any_list_of_names(given_names):
    assert names("\n".join(given_names), "a.txt") == [name.strip() for name in given_names]


def test_every_column():
    content = (
        "ID;Title;Kind;Release Date;Also Known As;Popularity;Require;Exclude;Studio\n"
        "f1;Heat;movie;15/12/1995;Heat 95 | Fuego, contra fuego;1.200,5;film, de niro;miami;WB\n"
        "f2;Up;;;N/A;40.000\n"
    )
    assert read(content, type="film") == [
        Entry("Heat", "f1", "movie", ("Heat 95", "Fuego, contra fuego"), 1995, 1200.5, ("film", "de niro"), ("miami",),
              {"Release Date": "15/12/1995", "Studio": "WB"}),
        Entry("Up", "f2", "film", popularity=40_000),
    ]  # fmt: skip


@pytest.mark.parametrize("cell", ["A|10,000 B", "A; 10,000 B", "A, 10,000 B", "['A', '10,000 B']", ["A", "10,000 B"]])
def test_aliases(cell):
    assert read(json.dumps([{"name": "X", "aliases": cell}]))[0].aliases == ("A", "10,000 B")


@pytest.mark.parametrize(
    ("cell", "year"),
    [("2008.0", 2008), (2008, 2008), ("2008-07-18", 2008), ("18-Jul-08", 2008), ("2008/2009", 2008), ("2,008", 2008),
     ("-750.0", -750), ("TBA", None), (None, None)],
)  # fmt: skip
def test_years(cell, year):
    assert read(json.dumps([{"name": "X", "year": cell}]))[0].year == year


def test_a_spreadsheet():
    with xlsxwriter.Workbook(file := io.BytesIO(), {"default_date_format": "dd/mm/yy"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Our slate"], [], ["Title", "Released"], [1917, date(2019, 12, 25)], ["007"]]):
            sheet.write_row(number + 2, 1, row)
    assert [(entry.name, entry.year) for entry in read(file.getvalue())] == [("1917", 2019), ("007", None)]


def test_songs_and_their_artists():
    content = "artist_id,artist_name,song\n1,Ana,One\n1,Ana,Two\n"
    assert len(Catalog(read(content))) == 2
    assert [(entry.name, entry.id) for entry in Catalog(read(content, type="band"))] == [("Ana", "1")]
    assert names(content, name_column="artist name") == ["Ana", "Ana"]


def test_a_list_with_a_name_of_its_own():
    assert names(json.dumps({"name": "Chart", "items": [{"title": "A", "cast": [{"name": "B"}]}]})) == ["A"]


@pytest.mark.parametrize(
    ("written", "name", "year", "aliases"),
    [
        ("Matrix, The (1999) ", "The Matrix", 1999, ()),
        ("Seven (a.k.a. Se7en) (1995)", "Seven", 1995, ("Se7en",)),
        ("Lost City, The (Cité perdue, La) (1995)", "The Lost City", 1995, ("La Cité perdue",)),
        ("Avventura, L' (1960)", "L'Avventura", 1960, ()),
        ("Long Road, The: Part Two (2002)", "The Long Road: Part Two", 2002, ()),
        ("(500) Days of Summer (2009)", "(500) Days of Summer", 2009, ()),
        ("Notes (2006–2007)", "Notes", 2006, ()),
        ("Babylon 5", "Babylon 5", None, ()),
    ],
)
def test_movielens(written, name, year, aliases):
    expected = [Entry(name, "1", "name", aliases, year, meta={"genres": "Drama"})]
    assert read(f'movieId,title,genres\n1,"{written}",Drama\n') == read(f"1::{written}::Drama\n", "a.dat") == expected
    assert names(f"1|{written}|01-Jan-1995||http://a.example" + "|0" * 19, "u.item") == [name]


@pytest.mark.parametrize(
    ("written", "name", "year"),
    [("Dune (Dune Chronicles, #1)", "Dune", None), ("Mort (Discworld, #4; Death, #1)", "Mort", None),
     ("Heat (1995 film)", "Heat", 1995), ("Doom (video game)", "Doom", None), ("Matrix, The", "The Matrix", None),
     ("Up (Where We Belong)", "Up (Where We Belong)", None), ("Smith, A", "Smith, A", None),
     ("Lost (TV Series 2004–2010)", "Lost", 2004), ("Lost (2004–2010)", "Lost", 2004), ("Lost (2004– )", "Lost", 2004),
     ("Chernobyl (TV Mini Series 2019)", "Chernobyl", 2019), ("Heat [1995]", "Heat", 1995),
     ("Heat [Blu-ray]", "Heat [Blu-ray]", None), ("[REC]", "[REC]", None), ("Heat (1995]", "Heat (1995]", None),
     ("(1999)", "(1999)", None)],
)  # fmt: skip
def test_what_lists_add_to_a_title(written, name, year):
    assert read(written, "a.txt") == [Entry(name, year=year)]
    assert read(f'id,title\n1,"{written}"\n', "a.csv") == [Entry(name, "1", year=year)]


def test_imdb(tmp_path):
    files = {
        "basics": "tconst,titleType,primaryTitle,originalTitle,startYear,genres\n"
        'tt1,movie,"Zoo",Zoológico,1999,\\N\ntt2,tvEpisode,Pilot,Pilot,2001,Drama\n'
        'tt3,tvSeries,"Open,"Open,\\N,Drama\n',
        "akas": "titleId,ordering,title,region\ntt1,1,Aquarium,FR\ntt2,1,Piloto,ES\n",
        "ratings": "tconst,averageRating,numVotes\ntt1,7.1,250\n",
    }
    for part, content in files.items():
        (tmp_path / f"title.{part}.tsv.gz").write_bytes(gzip.compress(content.replace(",", "\t").encode()))
    series = Entry('"Open', "tt3", "tv", meta={"genres": "Drama"})
    film = Entry('"Zoo"', "tt1", "film", ("Aquarium", "Zoológico"), 1999, 250)
    assert sorted(Catalog(read_entries(tmp_path)), key=lambda entry: entry.id) == [film, series]
    assert list(read_entries(tmp_path, title_types=["tvSeries"])) == [series]
    assert [entry.name for entry in read_entries(tmp_path / "title.akas.tsv.gz")] == ["Aquarium", "Piloto"]
    assert len(catalog_groups([tmp_path])) == 1


def test_tmdb():
    content = gzip.compress(b'{"id":11,"original_name":"Dark","popularity":29.691}\n')
    assert read(content, "tv_series_ids_01_02_2024.json.gz") == [Entry("Dark", "11", popularity=29.691)]


def test_wikidata():
    rows = [
        {"film": f"{ITEM}Q1", "filmLabel": "Heat", "filmAltLabel": "Fuego, Calor", "year": "1995-12-15T00:00:00Z"},
        {"film": f"{ITEM}Q2", "filmLabel": "Q2"},
        {"film": f"{ITEM}Q3", "filmLabel": "Up"},
    ]
    bindings = [{key: {"type": "literal", "value": value} for key, value in row.items()} for row in rows]
    standard = json.dumps({"head": {"vars": list(rows[0])}, "results": {"bindings": bindings}})
    table = "\n".join(["\t".join(rows[0]), *("\t".join(row.values()) for row in rows)])
    for content in (standard, json.dumps(rows), table):
        found = [(entry.id, entry.name, entry.aliases, entry.year) for entry in read(content)]
        assert found == [("Q1", "Heat", ("Fuego", "Calor"), 1995), ("Q3", "Up", (), None)]


def test_a_related_item_is_not_an_id():
    assert len(Catalog(read(f"title,director\nA,{ITEM}Q1\nB,{ITEM}Q1\n"))) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,title\n1,A\n2,\n", "list.csv, line 3: its 'title' is empty"),
        ("A\n" + "x" * 501, "line 2: the name .* is over 500 characters"),
        ("a,b\n1,2\n", r"head it 'name' or 'title' \(the header is 'a', 'b'\)"),
        ('[{"a": 1}]', "no column has a usual name"),
        ("museum,city\nA,B\n", "no column has a usual name"),
    ],
    ids=range(5),
)
def test_faults(content, message):
    with pytest.raises(NamedropError, match=message):
        read(content)


def test_bad_rows_can_be_set_aside():
    assert names("id,title\n1,\n2,B\n", on_bad=(bad := []).append) == ["B"]
    assert [(record.line, record.raw) for record in bad] == [(2, "1,")]


@pytest.mark.parametrize(
    ("path", "rows", "name"),
    [
        ("catalog-books-goodbooks", 10_000, "The Hunger Games"),
        ("catalog-coins", 16_395, "Bitcoin"),
        ("catalog-drugs", 3523, "Aspirin"),
        ("catalog-films-movielens", 9742, "The Matrix"),
        ("catalog-films-wikipedia", 36_273, "1917"),
        ("catalog-footballers", 779, "Eberechi Eze"),
        ("catalog-games", 9616, "140"),
        ("catalog-songs-billboard", 13_599, "Circles"),
        ("catalog-tickers", 7182, "Berkshire Hathaway Inc."),
        ("catalog-tv-netflix", 8807, "Blood & Water"),
        ("catalog-wikidata", 254_228, '"Crocodile" Dundee'),
        ("format-catalogs", 1052, "Call of Cthulhu"),
    ],
)
def test_real_catalogs(data, path, rows, name):
    found = [entry.name for entry in read_entries(data / path)]
    assert len(found) == rows
    assert name in found


@given(st.permutations(["0,Dune,2021,", "0,DUNE,,", "0,Heat,1995,", "1,Up,,film", "1,Nike,,brand", "2,Ran,1985,movie",
                        "2,Chaos,,film", "Q3,Amelie,2001,", "Q3,Le Fabuleux Destin,2002,"]))  # fmt: skip
def test_different_things_with_one_id_stay_apart(rows):
    def by_id(lines):
        return {entry.id: entry for entry in Catalog(read("id,name,year,type\n" + "\n".join(lines)))}

    entries = by_id(rows)
    assert entries == by_id(sorted(rows))
    assert sorted((entry.id.split(":")[0], entry.name, *entry.aliases) for entry in entries.values()) == [
        ("0", "DUNE", "Dune"), ("0", "Heat"), ("1", "Nike"), ("1", "Up"), ("2", "Chaos", "Ran"),
        ("Q3", "Amelie", "Le Fabuleux Destin"),
    ]  # fmt: skip


def test_yes_and_no_are_not_required_words():
    entries = read("title,Required,Excluded\nDune,Yes,FALSE\nHeat,no,\nUp,maybe,\n")
    entries += read('[{"title": "Ran", "required": true}, {"title": "Her", "required": "film"}]', "a.json")
    assert [(entry.require + entry.exclude, dict(entry.meta)) for entry in entries] == [
        ((), {"Required": "Yes", "Excluded": "FALSE"}), ((), {"Required": "no"}), ((), {"Required": "maybe"}),
        ((), {"required": True}), (("film",), {}),
    ]  # fmt: skip


def test_rounded_ids_merge_nothing():
    catalog = Catalog(read("sku,name\n5.01E+12,Fanta\n5.01E+12,Sprite\n"))
    assert [(entry.name, entry.meta["sku"]) for entry in catalog] == [("Fanta", "5.01E+12"), ("Sprite", "5.01E+12")]


@pytest.mark.parametrize("step", [1, -1])
def test_rows_with_one_id_keep_the_kind_and_columns_that_any_states(step):
    rows = ["1,Halo,,Columbia,", "1,Halo,song,,Ana"][::step]
    assert list(Catalog(read("id,name,type,publisher,writer\n" + "\n".join(rows)))) == [
        Entry("Halo", "1", "song", meta={"publisher": "Columbia", "writer": "Ana"})
    ]


@pytest.mark.parametrize(
    "content", ["titleType\tprimaryTitle\ttconst\nmovie\tHeat\n", "ordering\ttitle\ttitleId\n1\tHeat\n"]
)
def test_an_imdb_row_that_ends_before_its_id(content):
    assert names(content, "a.tsv") == ["Heat"]


@pytest.mark.parametrize("content", ["Heat\t1995\nUp\t2009\n", "Pic\tMade\nHeat\t1995\n"])
def test_columns_pasted_into_a_list_are_not_names(content):
    with pytest.raises(NamedropError, match="'name' or 'title'"):
        read(content, "list.txt")
    assert names("Heat\t\n\tUp\nBlade\tRunner\n", "list.txt") == ["Heat", "Up", "Blade\tRunner"]


@pytest.mark.parametrize("year", [1e30, 10**30, -10_000, "19951215"])
def test_a_year_has_at_most_four_digits(year):
    with pytest.raises(NamedropError, match="year of 'Heat'"):
        Entry("Heat", year=year)


def test_a_huge_popularity_can_be_stored():
    assert [entry.popularity for entry in Catalog([Entry("Heat", popularity=10**30)])] == [1e30]


@pytest.mark.parametrize("empty", [None, float("nan")])
def test_a_data_frames_empty_cells_state_nothing(empty):
    assert Entry("Heat", *[empty] * 7) == Entry("Heat")


@pytest.mark.parametrize(
    "alias",
    ["The Good, the Bad and the Ugly", "Il buono, il brutto, il cattivo", "Planes, Trains and Automobiles", "I, Robot",
     "Earth, Wind & Fire", "Monsters, Inc.", "Sammy Davis, Jr.", "Matrix, The"],
)  # fmt: skip
def test_a_comma_inside_an_alias(alias):
    assert read(f'name,aliases\nX,"{alias}"\n')[0].aliases == (alias,)


@pytest.mark.parametrize(
    "cell",
    ["Coke, Coca-Cola", "Man Utd, the Red Devils", "J&J, Johnson & Johnson", "Marks, Marks & Spencer",
     "Fast Five, Fast and Furious 5", "The Gunners, The Arsenal", "Rocky I, Rocky 1"],
)  # fmt: skip
def test_a_comma_between_aliases(cell):
    assert read(f'name,aliases\nX,"{cell}"\n')[0].aliases == tuple(cell.split(", "))


@pytest.mark.parametrize("step", [1, -1])
def test_commas_do_not_split_a_column_that_has_a_surer_mark(step):
    rows = [{"name": "X", "aka": "Red Fox, Blue Sky"}, {"name": "Y", "aka": "A|B"}][::step]
    table = "name,aka\n" + "".join(f'{row["name"]},"{row["aka"]}"\n' for row in rows)
    for entries in (read(table), read(json.dumps(rows)), read(json.dumps({"data": rows})), Catalog(rows)):
        assert {entry.name: entry.aliases for entry in entries} == {"X": ("Red Fox, Blue Sky",), "Y": ("A", "B")}


@pytest.mark.parametrize(
    ("header", "kind", "name", "kept"),
    [
        ("Company,Ticker", None, "A", {"Ticker": "B"}),
        ("Symbol,Security", None, "B", {"Symbol": "A"}),
        ("airline,handle", None, "A", {"handle": "B"}),
        ("ticker", None, "A", {"ticker": "A"}),
        ("ticker,sector", None, "A", {"ticker": "A", "sector": "B"}),
        ("drug,company", None, "A", {"company": "B"}),
        ("drug,company", "company", "B", {"drug": "A"}),
        ("symbol,coin", None, "B", {"symbol": "A"}),
        ("software,vendor", None, "A", {"vendor": "B"}),
        ("politician,party", None, "A", {"party": "B"}),
        ("author,keyword", None, "B", {"author": "A"}),
        ("city,country", None, "A", {"country": "B"}),
        ("museum,city", "city", "B", {"museum": "A"}),
        ("restaurant,city", "place", "A", {"city": "B"}),
        ("city,team", None, "B", {"city": "A"}),
        ("Source ID,Common name", None, "B", {"Source ID": "A"}),
        ("first_name,last_name,team", None, "A B", {"first_name": "A", "last_name": "B", "team": "C"}),
        ("team,first_name,last_name", None, "A", {"first_name": "B", "last_name": "C"}),
        ("team,first_name,last_name", "person", "B C", {"team": "A", "first_name": "B", "last_name": "C"}),
    ],
)
def test_analysts_tables(header, kind, name, kept):
    (entry,) = read(f"{header}\n{','.join('ABC'[: header.count(',') + 1])}\n", type=kind)
    assert (entry.name, entry.meta) == (name, kept)


def test_nicknames_are_aliases():
    assert read("name,nickname\nAna Vale,Nita\n") == [Entry("Ana Vale", aliases=("Nita",), meta={"nickname": "Nita"})]


def test_a_list_with_an_author_of_its_own():
    assert names(json.dumps({"author": "Ana", "films": [{"title": "Heat"}]})) == ["Heat"]


def test_a_screeners_share_classes_keep_their_symbols():
    rows = [{"symbol": symbol, "name": "Zorvex Inc.", "lastsale": "$1.00"} for symbol in ("ZORV/A", "NA")]
    table = "Symbol,Name,Last Sale\n" + "".join(",".join(row.values()) + "\n" for row in rows)
    assert [entry.meta["Symbol"] for entry in Catalog(read(table))] == ["ZORV/A", "NA"]
    answer = {"data": {"headers": {"symbol": "Symbol", "name": "Name"}, "rows": rows}, "message": None}
    assert [entry.meta["symbol"] for entry in Catalog(read(json.dumps(answer)))] == ["ZORV/A", "NA"]


def test_yaml_is_not_read_as_lines():
    with pytest.raises(NamedropError, match="convert it to CSV or JSON"):
        read("- name: Heat\n", "films.yaml")


@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_a_long_table_does_not_change_its_aliases(tmp_path, step):
    others = [{"name": f"Film {number}", "aka": ""} for number in range(300)]
    rows = [{"name": "X", "aka": "Red Fox, Blue Sky"}, *others, {"name": "Y", "aka": "A|B"}][::step]
    table = "name,aka\n" + "".join(f'{row["name"]},"{row["aka"]}"\n' for row in rows)
    readings = [Catalog(rows)]
    for content in (table, json.dumps(rows), json.dumps({"data": rows})):
        (path := tmp_path / "films").write_text(content)
        readings += [read(content), list(read_entries(path))]
    for entries in readings:
        assert next(entry.aliases for entry in entries if entry.name == "X") == ("Red Fox, Blue Sky",)


def test_a_page_of_the_screeners_api():
    rows = [{"symbol": "ZORV", "name": "Zorvex Inc.", "lastsale": "$1.00", "url": "/market-activity/stocks/zorv"}]
    data = {
        "filters": None,
        "table": {"headers": {"symbol": "Symbol", "name": "Name"}, "rows": rows},
        "totalrecords": 1,
    }
    answer = {"data": data, "message": None, "status": {"rCode": 200, "bCodeMessage": None}}
    assert [(entry.name, entry.id) for entry in read(json.dumps(answer))] == [("Zorvex Inc.", "ZORV")]


def test_a_title_with_a_comma_gives_no_half_titles():
    table = 'name,aliases\n"Red Fox, Blue Sky","Red Fox, Blue Sky"\nX,"Sleep Well, and Wake Late"\n'
    assert [entry.aliases for entry in read(table)] == [(), ("Sleep Well, and Wake Late",)]
