"""Catalog changes count at once, whole, and after a restart."""

import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namedrop import Catalog, Entry
from namedrop.catalog import store
from namedrop.catalog.files import save as saving
from namedrop.errors import NamedropError
from namedrop.server import served_catalog
from namedrop.server.served_catalog import ServedCatalog


@pytest.fixture
def compiled(films):
    Catalog.load(films).save(path := films.with_suffix(".ndc"))
    return path


def found(client, text):
    return [each["entry"]["name"] for each in client.post("/find?threshold=0", json={"text": text}).json()["entities"]]


@pytest.mark.parametrize("form", ["films", "compiled"])
def test_changes_count_at_once_and_last(serve, films, form, request):
    path, before = request.getfixturevalue(form), films.read_bytes()
    client, text = serve(path, kind="film"), "Wicked or Frozen or Parásitos or Interstellar"
    assert found(client, text) == ["Frozen", "Interstellar"]
    entries = ["Wicked", {"name": "Parasite", "id": "a/b", "aliases": ["Parásitos"]}, {"name": "Dune", "year": 1984}]
    answer = client.post("/catalog", json={"entries": entries}).json()
    assert [(each["name"], each["type"]) for each in answer["added"]] == [("Wicked", "film"), ("Parasite", "film")]
    assert [each["id"] for each in answer["unchanged"]] == ["f3"]
    assert client.delete("/catalog/f2").json()["removed"][0]["name"] == "Frozen"
    assert found(client, text) == ["Wicked", "Parasite", "Interstellar"]

    client = serve(path, kind="film")
    assert found(client, text) == ["Wicked", "Parasite", "Interstellar"]
    assert client.get("/catalog/a/b").json()["aliases"] == ["Parásitos"]
    assert films.read_bytes() == before
    pages = [client.get("/catalog", params={"offset": offset, "limit": 3}).json() for offset in (0, 3)]
    assert [(page["total"], page["more"]) for page in pages] == [(5, True), (5, False)]
    assert len({entry["id"] for page in pages for entry in page["entries"]}) == 5
    assert [entry["id"] for entry in client.get("/catalog?q=stell").json()["entries"]] == ["f1"]


def test_with_no_catalog_the_first_name_makes_one(serve, tmp_path):
    client = serve()
    assert not list(tmp_path.iterdir())
    client.post("/catalog", json={"entries": ["Wicked"]})
    assert found(serve(), "Wicked") == ["Wicked"]


def test_a_mistyped_path_is_no_empty_catalog(tmp_path):
    with pytest.raises(NamedropError, match="does not exist"):
        ServedCatalog([tmp_path / "flims.ndc"], None)


def test_a_refused_change_changes_nothing(serve, compiled):
    client = serve(compiled)
    clash = client.post("/catalog", json={"entries": ["Wicked", {"name": "Up", "id": "f1"}]})
    assert (clash.status_code, '"replace": true' in clash.json()["detail"]) == (409, True)
    assert client.delete("/catalog?id=f1&id=f9").status_code == client.get("/catalog/f9").status_code == 404
    for address in ("/catalog/f9", "/catalog?id=f9", "/catalog?name=f9"):
        assert client.delete(address).json()["detail"].endswith("'f9': look for it with /catalog?q=NAME")
    assert client.delete("/catalog?id=f1&name=Dune").status_code == 409
    assert client.delete("/catalog").status_code == 422
    assert sorted(entry["id"] for entry in client.get("/catalog").json()["entries"]) == ["f1", "f2", "f3", "f4"]
    client.post("/catalog", json={"entries": [{"name": "Up", "id": "f1"}], "replace": True})
    assert Catalog.load(compiled).get("f1").name == "Up"


def test_a_change_that_cannot_be_saved_does_not_count(serve, compiled, monkeypatch):
    def no_space(*_):
        raise OSError(28, "No space left on device")

    client = serve(compiled)
    monkeypatch.setattr(saving, "write_compiled", no_space)
    answer = client.post("/catalog", json={"entries": ["Wicked"]})
    assert (answer.status_code, "No space" in answer.json()["detail"]) == (503, True)
    assert found(client, "Wicked or Frozen") == ["Frozen"]


def test_another_programs_changes_are_kept(serve, compiled):
    client = serve(compiled)
    with store.editing(compiled) as catalog:
        catalog.add("Wicked")
    assert found(client, "Wicked") == ["Wicked"]
    with store.editing(compiled) as catalog:
        catalog.add("Barbie")
    client.post("/catalog", json={"entries": ["Anora"]})
    assert len(Catalog.load(compiled)) == 7

    compiled.unlink()
    assert found(client, "Barbie or Anora") == ["Barbie", "Anora"]
    assert client.post("/catalog", json={"entries": ["Up"]}).status_code == 503
    assert not compiled.exists()


def test_a_request_waits_for_the_reload_that_another_began(compiled, monkeypatch):
    served, loading, may_end, load = ServedCatalog([compiled], None), threading.Event(), threading.Event(), Catalog.load

    def held_load(*paths, **options):
        loading.set()
        may_end.wait()
        return load(*paths, **options)

    def request():
        served.refresh()
        return len(served.current)

    with store.editing(compiled) as catalog:
        catalog.add("Wicked")
    monkeypatch.setattr(Catalog, "load", held_load)
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(request)
        loading.wait()
        second = pool.submit(request)
        wait([second], timeout=0.2)  # a chance to answer too early
        may_end.set()
    assert (first.result(), second.result()) == (5, 5)


def test_a_change_that_waits_for_the_file_hides_no_other(compiled, monkeypatch):
    served, seen = ServedCatalog([compiled], None), []

    @contextmanager
    def after_another_program(path):
        with store.editing(path) as catalog:
            catalog.add("Wicked")
        served.refresh()
        seen.append(len(served.current))
        with store.editing(path) as catalog:
            yield catalog

    monkeypatch.setattr(served_catalog, "editing", after_another_program)
    served.add([Entry("Barbie")], overwrite=False)
    assert (seen, len(served.current)) == ([5], 6)


def test_an_edited_list_keeps_the_changes(films):
    served = ServedCatalog([films], "film")
    served.add([Entry("Wicked")], overwrite=False)
    served.remove(["f3", "f4"], [])
    films.write_text(films.read_text().replace("f2,Frozen", "f50,Barbie"))  # a new size, as file times are coarse
    served.follow_lists()
    assert sorted(entry.name for entry in served.current) == ["Barbie", "Interstellar", "Wicked"]


@pytest.fixture
def two_lists(tmp_path):
    """They both count from 1, so the later one's ids get a prefix."""
    (films := tmp_path / "films.csv").write_text("id,name,type\n1,Heat,film\n2,Frozen,film\n3,Casino,film\n")
    (books := tmp_path / "books.csv").write_text("id,name,type\n1,Emma,book\n2,Ulysses,book\n3,Beloved,book\n")
    return films, books


def names_in(served):
    return sorted("|".join((entry.name, *entry.aliases)) for entry in served.current)


def id_of(served, name):
    return next(entry.id for entry in served.current if entry.name == name)


def test_changes_outlast_another_order_of_the_lists(two_lists):
    served = ServedCatalog(two_lists, None)
    served.remove([], ["Heat", "Ulysses"])
    served.add([Entry("Wicked"), Entry("Frozen", aliases=("Frost",))], overwrite=False)
    served.edit(id_of(served, "Casino"), {"name": "Goodfellas"})

    served = ServedCatalog(two_lists[::-1], None)
    assert names_in(served) == ["Beloved", "Emma", "Frozen|Frost", "Goodfellas", "Wicked"]
    served.remove([], ["Emma", "Wicked", "Frozen", "Goodfellas"])
    served.restore("films:1")
    for lists in (two_lists, two_lists[::-1]):
        assert names_in(ServedCatalog(lists, None)) == ["Beloved", "Heat"]


NAMES = [f"{kind} {word}" for kind in ("Red", "Green", "Blue") for word in ("Apple", "Boat")]


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(
            st.permutations(range(3)), st.sampled_from(NAMES), st.sampled_from(["remove", "undo", "alias", "rename"])
        ),
        max_size=6,
    )
)
def test_any_changes_outlast_any_order_of_three_lists(steps):
    with tempfile.TemporaryDirectory() as folder:
        lists = [Path(folder, f"list{at}.csv") for at in range(3)]
        for path, first, second in zip(lists, NAMES[::2], NAMES[1::2], strict=True):
            path.write_text(f"id,name\n1,{first}\n2,{second}\n")
        expected = {name: (name,) for name in NAMES}
        for number, (order, row, action) in enumerate(steps):
            served = ServedCatalog([lists[at] for at in order], None)
            assert names_in(served) == sorted(map("|".join, expected.values()))
            if row not in expected:
                continue
            name, *aliases = expected[row]
            entry_id = id_of(served, name)
            if action in ("remove", "undo"):
                served.remove([entry_id], [])
                served.restore(entry_id) if action == "undo" else expected.pop(row)
            else:
                expected[row] = (f"Name {number}", *aliases) if action == "rename" else (name, f"Alias {number}")
                served.edit(entry_id, {"name": expected[row][0], "aliases": expected[row][1:]})
            assert names_in(served) == sorted(map("|".join, expected.values()))
        assert names_in(ServedCatalog(lists, None)) == sorted(map("|".join, expected.values()))


@pytest.mark.parametrize("way_back", ["restore", "add"])
def test_a_row_that_is_back_follows_its_list(films, way_back):
    served = ServedCatalog([films], "film")
    (entry,) = served.remove(["f2"], [])
    served.restore("f2") if way_back == "restore" else served.add([entry], overwrite=False)
    films.write_text(films.read_text().replace("Frozen,2013", "Frozen II,2019"))
    assert ServedCatalog([films], "film").current.get("f2").name == "Frozen II"


@pytest.mark.parametrize("form", ["films", "compiled"])
def test_an_edit_changes_only_its_fields_and_can_be_removed_and_restored(serve, form, request):
    client = serve(path := request.getfixturevalue(form), kind="film")
    edited = client.patch("/catalog?id=f2", json={"name": "Thaw, The", "aliases": ["Frost"]}).json()
    assert (edited["id"], edited["name"], edited["year"]) == ("f2", "The Thaw", 2013)
    client.delete("/catalog/f2")
    assert client.post("/catalog/restore?id=f2").json() == edited

    made = [each["id"] for each in client.post("/catalog", json={"entries": ["Up", "Us"]}).json()["added"]]
    for entry_id, fields, status in [
        (made[0], {"name": "Us"}, 409),
        (made[0], {"name": None}, 422),
        ("f9", {}, 404),
        (made[0], {"name": "Nope (2022)"}, 200),
    ]:
        assert client.patch("/catalog", params={"id": entry_id}, json=fields).status_code == status
    assert client.post("/catalog/restore?id=f9").status_code == 404
    names = [each["name"] for each in serve(path, kind="film").get("/catalog").json()["entries"]]
    assert sorted(names) == ["Dune", "Dune", "Interstellar", "Nope", "The Thaw", "Us"]


def test_an_edit_that_cannot_be_saved_keeps_the_row(films, monkeypatch):
    served, write = ServedCatalog([films], "film"), saving.write_compiled

    def no_space_for_additions(path, stored):
        if ".added" in path.name:
            raise OSError(28, "No space left on device")
        write(path, stored)

    monkeypatch.setattr(saving, "write_compiled", no_space_for_additions)
    with pytest.raises(NamedropError, match="No space"):
        served.edit("f2", {"name": "Thaw"})
    assert ServedCatalog([films], "film").current.get("f2").name == "Frozen"


def test_no_answer_sees_half_a_change(serve, compiled):
    client = serve(compiled)
    posts = ["Wicked", *["nothing"] * 2100, "Barbie"]  # in two slices

    def change():
        for _ in range(6):
            assert client.post("/catalog", json={"entries": ["Wicked", "Barbie"]}).status_code == 200
            assert client.delete("/catalog?name=Wicked&name=Barbie").status_code == 200

    def read(_):
        results = client.post("/find/batch?threshold=0", json={"posts": posts}).json()["results"]
        return sum(len(result["entities"]) for result in results)

    with ThreadPoolExecutor(3) as pool:
        changing = pool.submit(change)
        assert set(pool.map(read, range(12))) <= {0, 2}
        changing.result()


@settings(max_examples=20)
@given(
    st.booleans(), st.lists(st.tuples(st.sampled_from(["Alien", "Brazil", "Casino"]), st.integers(0, 2)), max_size=6)
)
def test_any_changes_equal_those_to_a_dict(is_list, steps):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "names.txt" if is_list else "names.ndc")
        path.write_text("Alien\nBrazil\n") if is_list else Catalog(["Alien", "Brazil"]).save(path)
        served, expected = ServedCatalog([path], "film"), {"Alien": None, "Brazil": None}
        for name, popularity in steps:
            if popularity:
                served.add([Entry(name, type="film", popularity=popularity)], overwrite=False)
                expected[name] = popularity
            elif expected.pop(name, False) is not False:
                served.remove([], [name])
        for catalog in (served.current, ServedCatalog([path], "film").current):
            assert sorted((entry.name, entry.popularity) for entry in catalog) == sorted(expected.items())
