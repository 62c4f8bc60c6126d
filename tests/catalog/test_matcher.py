import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Catalog, Entry, NamedropError

HOBBIT = "The Hobbit: The Desolation of Smaug"


def candidates(catalog, text):
    if not isinstance(catalog, Catalog):
        catalog = Catalog(catalog, type="film")
    _, found = catalog.matcher().candidates([text]).get(0, (None, []))
    return [(text[each.start : each.end], each.match) for each in found]


@pytest.mark.parametrize(
    ("name", "text", "surface", "match"),
    [
        ("Amélie", "saw AMELIE today", "AMELIE", "full"),
        ("Spider-Man", "new spiderman is out", "spiderman", "full"),
        ("Batman", "bat man returns", "bat man", "full"),
        ("Agents of S.H.I.E.L.D.", "agents of shield", "agents of shield", "full"),
        ("Fast & Furious", "fast and furious night", "fast and furious", "full"),
        ("Fast and Furious", "Fast&Furious night", "Fast&Furious", "full"),
        ("Fast & Furious", "#FastFurious", "FastFurious", "full"),
        ("The Martian", "loved Martian", "Martian", "full"),
        ("12 Years a Slave", "12 years slave", "12 years slave", "full"),
        (HOBBIT, "see the #Hobbit tomorrow", "the #Hobbit", "main"),
        (HOBBIT, "Desolation of Smaug was great", "Desolation of Smaug", "sub"),
        (HOBBIT, "#DesolationOfSmaug", "DesolationOfSmaug", "sub"),
        (HOBBIT, "see Hobbit 2 later", "Hobbit 2", "sequel"),
        (HOBBIT, "the Hobbit 2: The Desolation of Smaug.", "the Hobbit 2: The Desolation of Smaug", "sequel"),
        ("Rocky 2", "Rocky II again", "Rocky II", "sequel"),
        ("Rocky II", "rocky 2 again", "rocky 2", "sequel"),
        ("Anchorman 2: The Legend Continues", "#anchorman2", "anchorman2", "sequel"),
        ("Dune: Part Two", "saw #dunepart2", "dunepart2", "sequel"),
        ("Heat (1995 film)", "Heat again", "Heat", "main"),
        ("The Dark Knight", "#TheDarkKnight", "TheDarkKnight", "full"),
        ("Netflix", "thanks @netflix", "netflix", "full"),
        ("Netflix", "thanks @netflix.bsky.social", "netflix", "full"),
        ("Interstellar", "Intersteller wow", "Intersteller", "typo"),
        ("Interstellar", "Intrestellar wow", "Intrestellar", "typo"),
        ("The Wolf of Wall Street", "the wolf on wall street", "the wolf on wall street", "typo"),
        ("12 Years a Slave", "got 12 Years as a Slave", "12 Years as a Slave", "typo"),
        ("12 Years a Slave", "her in 12Yrs on Saturday", "12Yrs", "abbreviation"),
        ("The Lord of the Rings", "LOTR marathon", "LOTR", "abbreviation"),
        ("Game of Thrones", "GoT tonight", "GoT", "abbreviation"),
        ("Grand Theft Auto V", "playing gta 5", "gta 5", "abbreviation"),
        ("Titanic", "saw Titenic", "Titenic", "typo"),
        ("T-Mobile", "on 'T-Mobile' now", "T-Mobile", "full"),
        ("Nike", "#my_NikeRunning", "Nike", "full"),
        ("Nike", "#Nike\u200c now", "Nike", "full"),
        ("Nike", "Nike's new ad", "Nike", "full"),
        ("İzmir", "İzmir'de yağmur", "İzmir", "full"),
        ("Nike", "#NikeRunning", "Nike", "full"),
        ("기생충", "어제 기생충을 봤다", "기생충", "full"),
        ("مصر", "سافرت لمصر", "مصر", "full"),
        ("流浪地球", "这部流浪地球很好", "流浪地球", "full"),
        ("Amélie", "ดูหนังAmélieสนุก", "Amélie", "full"),
        ("Beyoncé", "Beyonce\u0301 live", "Beyonce\u0301", "full"),
    ],
)
def test_a_name_matches(name, text, surface, match):
    assert (surface, match) in candidates([name], text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Heat", "theater and wheat"),
        ("Heat", "#theater"),
        ("Nike", "@nikestore_fan"),
        ("Don", "don't"),
        ("Die Hard", "so hard"),
        ("Snow", "it's now"),
        ("Dune", "https://example.com/dune"),
        ("Amp", "this &amp; that"),
        ("Game of Thrones", "I got it, GOT IT"),
        ("Heat", "Haet"),
        ("Brothers", "it bothers me"),
        ("The White Rose", "the White House"),
        ("Shrek: The Movie", "the movie"),
    ],
)
def test_a_name_does_not_match(name, text):
    assert candidates([name], text) == []


@pytest.mark.parametrize(("name", "text"), [("Apollo 13 Mission", "Apollo 12 Mission"), ("Last Vegas", "#lasvegas")])
def test_another_number_or_two_words_are_no_typo(name, text):
    assert {match for _, match in candidates([name], text)} <= {"short"}


def test_overlapping_candidates_are_all_kept():
    assert candidates(["Heat", "In Heat"], "Pacino in Heat") == [("in Heat", "full"), ("Heat", "full")]


@pytest.mark.parametrize(
    "text", ["Frozen 3 times", "Frozen 9/10", "Frozen 8pm", "Frozen 2013", "Frozen 3D", "Frozen 3ème"]
)
def test_other_numbers_are_no_sequels(text):
    assert candidates(["Frozen"], text) == [("Frozen", "full")]


def test_aliases():
    assert candidates([Entry("Parasite", aliases=("Parásitos",))], "vimos parasitos") == [("parasitos", "alias")]


def test_required_and_excluded_words():
    catalog = Catalog([Entry("Jaguar", require=("car", "test drive"), exclude=("zoo",))])
    texts = ["a Jaguar", "a Jaguar CAR", "Jaguar test-drive", "Jaguar car at the zoo", "Jaguar cartoon"]
    assert [bool(candidates(catalog, text)) for text in texts] == [False, True, True, False, False]


def test_changes_count_at_once_and_leave_an_earlier_matcher_alone():
    catalog = Catalog(["Heat"])
    before = catalog.matcher()
    catalog.add("Dune")
    catalog.remove("heat")
    assert candidates(catalog, "Heat Dune") == [("Dune", "full")]
    assert [each.start for each in before.candidates(["Heat Dune"])[0][1]] == [0]


def test_removing_an_unknown_name_removes_nothing():
    catalog = Catalog(["Heat"])
    with pytest.raises(NamedropError, match="no entry"):
        catalog.remove("Heat", "Dune")
    assert len(catalog) == 1


def test_ids_are_stable_and_tell_kinds_and_years_apart():
    assert Entry("Dune", type="film", year=2021).id == "f20c28a1e36532fb"
    assert len({Entry("Dune").id, Entry("Dune", type="book").id, Entry("Dune", year=1984).id}) == 3


names = st.sampled_from(["Heat", "Up", "Dune", "Dune: Part Two", "The Martian", "Toy Story", "流浪地球", "Alien"])


@given(st.lists(st.tuples(st.booleans(), names), max_size=25))
def test_a_changed_catalog_equals_one_built_fresh(changes):
    catalog, held = Catalog(), set()
    for is_added, name in changes:
        if is_added:
            catalog.add(name)
            held.add(name)
        elif name in held:
            catalog.remove(name)
            held.remove(name)
    text = "Heat up dune 2, the martian and Toy Story 流浪地球 #alien"
    assert sorted(entry.name for entry in catalog) == sorted(held)
    assert candidates(pickle.loads(pickle.dumps(catalog)), text) == candidates(Catalog(sorted(held)), text)


@given(st.text(st.characters(), max_size=20), names, st.text(st.characters(), max_size=20))
def test_a_name_between_spaces_is_found_at_its_offsets(before, name, after):
    text = f"{before} x {name} x {after}"
    _, found = Catalog([name]).matcher().candidates([before, text, after])[1]
    assert (len(before) + 3, len(before) + 3 + len(name)) in [each[:2] for each in found]


def test_a_whole_hashtag_beats_its_segments():
    assert candidates(["Man", "Steel", "Man of Steel"], "#ManOfSteel") == [("ManOfSteel", "full")]
