import errno
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Catalog, Entry, NamedropError
from namedrop.catalog.files import compiled as layout
from namedrop.catalog.files import save as saving
from namedrop.catalog.index import Index
from namedrop.catalog.store import editing

VERSION_1 = Path(__file__).with_name("version-1.ndc")
"""Written once, by the first release. Never write it again."""

VERSION_1_ENTRIES = [
    Entry("The Lantern Keeper: Part Two", "f-1", "film", ("El farero",), 2024, 7.5, meta={"rating": "PG"}),
    Entry("Ørsted & Sons Ltd", "b-1", "brand", require=("wind",), exclude=("physics",)),
    Entry("紙の月", "f-2", "film"),
    Entry("007"),
]


def found(catalog, text):
    matcher = catalog.matcher()
    _, candidates = matcher.candidates([text]).get(0, (None, []))
    return {matcher.entry(row).name for candidate in candidates for row in candidate.rows}


def names(path):
    return sorted(entry.name for entry in Catalog.load(path))


@pytest.fixture
def path(tmp_path):
    Catalog(["Frozen", "Heat"], type="film").save(tmp_path / "films.ndc")
    return tmp_path / "films.ndc"


def test_a_version_1_file_opens():
    catalog = Catalog.load(VERSION_1)
    assert list(catalog) == VERSION_1_ENTRIES
    assert catalog.get("gone") is None
    assert found(catalog, "saw lantern keeper 2") == {"The Lantern Keeper: Part Two"}
    assert found(catalog, "orsted and sons make wind farms") == {"Ørsted & Sons Ltd"}


def test_the_index_version_rises_when_spellings_or_hashes_change():
    arrays = Index.build(VERSION_1_ENTRIES).arrays()
    digest = zlib.crc32(b"".join(np.sort(values).tobytes() for name, values in arrays.items() if "entry" not in name))
    assert (layout.INDEX_VERSION, digest) == (4, 1597337656), "raise INDEX_VERSION"


def test_another_index_version_is_rebuilt_and_an_edit_saves_that(tmp_path, monkeypatch):
    path = tmp_path / "old.ndc"
    path.write_bytes(VERSION_1.read_bytes())
    monkeypatch.setattr(layout, "INDEX_VERSION", 1000)
    assert layout.read_compiled(path).was_rebuilt
    assert list(Catalog.load(path)) == VERSION_1_ENTRIES
    with editing(path) as catalog:
        assert found(catalog, "el farero") == {"The Lantern Keeper: Part Two"}
    assert not layout.read_compiled(path).was_rebuilt


_NAMES = st.text(min_size=1, max_size=12).filter(str.strip)
_ENTRIES = st.builds(Entry, _NAMES, st.sampled_from("abcdef"), aliases=st.tuples(_NAMES), year=st.integers(0, 2100))


@given(st.lists(st.one_of(_ENTRIES, st.sampled_from("abcdef")), max_size=6), st.sampled_from([0, 2000]))
def test_any_edits_leave_what_a_dict_would_hold(tmp_path_factory, steps, always_compacted):
    path = tmp_path_factory.mktemp("edits") / "c.ndc"
    expected = {key: Entry(f"Name {key}", key) for key in "abcd"}
    Catalog(expected.values()).save(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(saving, "_ALWAYS_COMPACTED", always_compacted)
        for step in steps:
            with editing(path) as catalog:
                if isinstance(step, Entry):
                    expected[step.id] = catalog.add(step)[0]
                elif step in expected:
                    catalog.remove(expected.pop(step))
    assert sorted(Catalog.load(path), key=lambda entry: entry.id) == [expected[key] for key in sorted(expected)]


def test_opening_and_editing_neither_parse_nor_rebuild_a_large_index(tmp_path, monkeypatch):
    path = tmp_path / "large.ndc"
    Catalog(f"Harbour Story {number}" for number in range(3000)).save(path)
    read, entry = [], Index.entry
    monkeypatch.setattr(Index, "entry", lambda index, row: read.append(row) or entry(index, row))
    assert (len(Catalog.load(path)), read) == (3000, [])
    with editing(path) as catalog:
        catalog.add("Brand New")
        catalog.remove("Harbour Story 77")
    assert len(read) < 10
    assert found(Catalog.load(path), "brand new, harbour story 77, harbour story 78") == {
        "Brand New",
        "Harbour Story 78",
    }


def test_a_small_catalog_keeps_no_trace_of_a_removed_name(path):
    with editing(path) as catalog:
        catalog.remove("Frozen")
    assert b"frozen" not in path.read_bytes().lower()


@given(st.data())
def test_any_damage_is_reported(tmp_path_factory, data):
    content = bytearray(VERSION_1.read_bytes())
    at = data.draw(st.integers(0, len(content) - 1))
    if data.draw(st.booleans()):
        content[at] ^= data.draw(st.integers(1, 255))
    else:
        del content[at:]
    path = tmp_path_factory.mktemp("damage") / "c.ndc"
    path.write_bytes(content)
    with pytest.raises(NamedropError, match=r"damaged|upgrade"):
        Catalog.load(path)


def test_a_later_format_asks_for_an_upgrade(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(layout, "FORMAT_VERSION", 99)
        Catalog(["Up"]).save(path)
    with pytest.raises(NamedropError, match=r"format 99.*upgrade"):
        Catalog.load(path)


def test_a_writer_killed_in_mid_write_harms_nothing(path):
    script = (
        "import os, sys; from namedrop.catalog import store\n"
        "from namedrop.catalog.files import save\n"
        "save.write_compiled = lambda partial, _: (partial.write_bytes(b'half'), os._exit(9))\n"
        "with store.editing(sys.argv[1]) as catalog: catalog.add('Lost')"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert names(path) == ["Frozen", "Heat"]
    with editing(path) as catalog:
        catalog.add("Up")
    assert names(path) == ["Frozen", "Heat", "Up"]
    assert not list(path.parent.glob("*.partial"))


def test_a_full_disk_or_a_failed_block_changes_nothing(path, monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(NamedropError, match="no entry"), editing(path) as catalog:
        catalog.add("Up")
        catalog.remove("Nothing")
    monkeypatch.setattr(saving, "write_compiled", fill)
    with pytest.raises(NamedropError, match="No space"), editing(path) as catalog:
        catalog.add("Up")
    assert names(path) == ["Frozen", "Heat"]


def test_writers_in_processes_and_threads_lose_nothing(path):
    script = (
        "import sys; from namedrop.catalog.store import editing; print(flush=True)\n"
        "for n in range(10):\n"
        "    with editing(sys.argv[1]) as catalog: catalog.add(f'process {n}')"
    )

    def add(number):
        with editing(path) as catalog:
            catalog.add(f"thread {number}")

    with subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(add, range(15)))
    assert len(names(path)) == 2 + 10 + 15


def test_a_writer_does_not_wait_for_ever(path, monkeypatch):
    monkeypatch.setattr(saving, "LOCK_WAIT", 0.05)
    with FileLock(path.with_name(".films.ndc.lock")), ThreadPoolExecutor(1) as pool:
        assert names(path) == ["Frozen", "Heat"]
        with pytest.raises(NamedropError, match="another program"):
            pool.submit(Catalog().save, path).result()


def test_a_list_is_never_overwritten(tmp_path):
    (listed := tmp_path / "films.txt").write_text("Frozen\n")
    with pytest.raises(NamedropError, match="catalog build"):
        Catalog(["Up"]).save(listed)
    with pytest.raises(NamedropError, match="catalog build"), editing(listed):
        pass
    assert listed.read_text() == "Frozen\n"


@pytest.mark.parametrize("compiled", [(), ("films",), ("films", "books"), ("films", "books", "more")])
def test_files_that_share_ids_keep_every_name(tmp_path, compiled):
    lists = {
        "films": "id,title,type,year\n1,Frozen,film,2013\n2,Dune,film,\n",
        "books": "id,title,type\n1,Emma,book\n2,Dune,book\n3,Beloved,book\n",
        "more": "id,title,aliases\n1,Frozen,Congelado\n",
    }
    paths = []
    for name, content in lists.items():
        (path := tmp_path / f"{name}.csv").write_text(content)
        if name in compiled:
            Catalog.load(path).save(path := path.with_suffix(".ndc"))
        paths.append(path)
    catalog = Catalog.load(*paths)
    assert catalog.get("1") == Entry("Frozen", "1", "film", ("Congelado",), 2013)
    assert {entry.id: (entry.name, entry.type) for entry in catalog if entry.id != "1"} == {
        "2": ("Dune", "film"),
        "books:1": ("Emma", "book"),
        "books:2": ("Dune", "book"),
        "3": ("Beloved", "book"),
    }
    assert found(catalog, "emma and congelado") == {"Emma", "Frozen"}


def test_type_applies_to_a_compiled_file_as_to_its_list(tmp_path):
    (listed := tmp_path / "names.csv").write_text("name,type\nDune: Part Two,\nEmma,book\n")
    Catalog.load(listed).save(compiled := tmp_path / "names.bin")
    assert set(Catalog.load(compiled, type="film")) == set(Catalog.load(listed, type="film"))
    assert len(Catalog.load(compiled, listed, compiled)) == 2
