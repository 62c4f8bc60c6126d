import csv
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Catalog, Entity, Entry, Post, Result
from namedrop.reports.nicknames import shortened_entry
from namedrop.reports.proposals import propose
from namedrop.reports.sample import sample_posts
from namedrop.reports.suggest import Suggestion, _entries_in, _with_groups, suggest

FRAMES = [
    "just watched {} last night, great movie",
    "going to the cinema to see {} tonight",
    "the trailer for {} looks amazing",
    "finally saw {} and the ending made me cry",
    "{} is the best film of the year",
]
HOBBIT = Entry("The Hobbit: The Desolation of Smaug", "f-1", "film")


def about(*names):
    return [frame.format(name) for name in names for frame in FRAMES]


def names_for(texts, *entries):
    return [each.name for each in suggest(sample_posts(map(Post, texts)), Catalog(entries, type="film"))]


def test_new_names_come_first_and_whole():
    found = names_for(about("Crimson Harbor", "#CrimsonHarbor again", "Velvet Orbit", "Interstellar"), "Interstellar")
    assert found[:2] == ["Crimson Harbor", "Velvet Orbit"]
    assert not {"Interstellar", "Crimson", "Harbor", "Orbit"} & set(found)


def test_a_new_title_may_hold_a_listed_one():
    found = names_for(about("Dune Messiah", "Frozen 3", "Toy Story II"), "Dune", "Frozen", "Toy Story", "Toy Story 2")
    assert set(found) == {"Dune Messiah", "Frozen 3"}


def test_one_post_reposted_is_no_trend():
    assert (
        names_for([f"RT @user{number}: just watched Velvet Orbit https://t.co/{number}" for number in range(9)]) == []
    )


def test_the_file_goes_into_catalog_add_without_its_evidence(run):
    Path("posts.txt").write_text("\n".join([*about("Velvet Orbit", "PacRim", "Pacific Rim"), "=1+1 saw Velvet Orbit"]))
    Catalog([Entry("Pacific Rim", "f-7", "film", year=2013)]).save("films.ndc")
    assert run("catalog", "suggest", "posts.txt", "-c", "films.ndc", "-o", "new.csv").exit_code == 0
    with Path("new.csv").open(encoding="utf-8-sig") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    assert "Velvet Orbit" in rows["Velvet Orbit"]["evidence_example_1"]
    assert rows["Pacific Rim"]["evidence_note"] == "short for Pacific Rim"
    assert run("catalog", "add", "films.ndc", "new.csv").exit_code == 0
    assert set(Catalog.load("films.ndc")) == {
        Entry("Pacific Rim", "f-7", "film", ("PacRim",), 2013),
        Entry("Velvet Orbit", type="film"),
    }
    assert run("catalog", "suggest", "posts.txt", "-c", "new.csv", "-o", "new.csv").exit_code == 1


def test_a_nickname_goes_to_an_entry_that_was_compiled_without_a_kind(run):
    Path("posts.txt").write_text("\n".join(about("PacRim", "Pacific Rim")))
    Catalog([Entry("Pacific Rim", year=2013)]).save("films.ndc")
    assert run("catalog", "suggest", "posts.txt", "-c", "films.ndc", "--type", "film", "-o", "new.csv").exit_code == 0
    assert run("catalog", "add", "films.ndc", "new.csv").exit_code == 0
    assert list(Catalog.load("films.ndc")) == [Entry("Pacific Rim", aliases=("PacRim",), year=2013)]


def test_ties_among_entries_do_not_depend_on_hashes():
    entries = [Entry(f"Film {number}") for number in range(30)]
    mentions = [Entity(at, at + 1, "a", "film", 1, "full", entry) for at, entry in enumerate(entries * 2)]
    assert list(_entries_in(Result(Post("a" * 60), tuple(mentions)))) == entries


@pytest.mark.parametrize(
    ("name", "is_short"),
    [("Smaug", True), ("DoS", True), ("Hobbit DoS", True), ("Thos", False), ("Hobbit Returns", False)],
)
def test_nicknames(name, is_short):
    assert (shortened_entry(name, [HOBBIT, Entry("Frozen")]) == HOBBIT) is is_short


def test_proposals_need_no_tagger():
    texts = ['loved "quiet harbor" a lot', "so good #QuietHarbor", "we saw The Quiet Harbor", "#thequietharbor"]
    proposal = propose(Result(Post(text), ()) for text in texts)["quietharbor"]
    assert (len(proposal.posts), proposal.name.removeprefix("The ")) == (4, "Quiet Harbor")


@given(st.lists(st.text("ab @#é", max_size=6)), st.randoms())
def test_the_sample_does_not_depend_on_order(texts, chance):
    sample = sample_posts(map(Post, texts), 4)
    chance.shuffle(texts)
    assert len(sample) <= 4
    assert sample_posts(map(Post, texts), 4) == sample


@given(st.lists(st.text(st.sampled_from("AaB1 #_\"'&:-😀字"), max_size=20), max_size=4))
def test_any_text_gives_valid_entries(texts):
    assert all(Entry(each.name) for each in suggest(list(map(Post, texts)), Catalog(), min_posts=1))


@pytest.mark.parametrize("title", ["A Quiet Harbor", "Letters from Orbit", "Mr. Velvet", "Run Far, Run Fast"])
def test_a_title_is_suggested_whole(title):
    assert names_for(about(title))[0] == title


def test_an_article_does_not_hide_a_piece_of_a_listed_name():
    assert names_for(about("The Velvet Orbit"), "Velvet Orbit") == []


def test_a_suggestion_that_count_would_group_is_not_new():
    listed = Entry("Marta Quillon", type="person")
    names = ["Quillon", "Tobias Renvik", "Renvik", "Oda Fell"]
    tagged = [Result(Post(name), (Entity(0, len(name), name, "PERSON", 1),)) for name in names]
    found = [Suggestion(name, "person", 2, 1, [], [], None, None) for name in names]
    marked = _with_groups(found, tagged, Counter([listed]))
    assert [each.short_for and each.short_for.name for each in marked] == [listed.name, None, "Tobias Renvik", None]
