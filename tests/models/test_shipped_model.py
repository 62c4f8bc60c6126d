"""What the shipped weights answer. Retraining may break these, and should break no test of logic."""

import pytest

from namedrop import Catalog, Entry, Post, Recognizer
from namedrop.reports.suggest import suggest

FILMS = ["Frozen", "Up", "Heat", "Interstellar", "Toy Story", "Toy Story 2", "Dune: Part Two"]


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer(Catalog(FILMS, type="film"))


def found(result):
    return [(entity.text, entity.type) for entity in result.entities]


def test_a_title_in_a_hashtag_and_a_place_are_found(recognizer):
    result = recognizer.tag("saw #dunepart2 in Madrid")
    assert found(result) == [("dunepart2", "film"), ("Madrid", "LOCATION")]
    assert all(0.5 <= entity.score <= 1 for entity in result.entities)


def test_context_tells_a_name_from_a_word(recognizer):
    assert found(recognizer.find("took my niece to see frozen at the cinema")) == [("frozen", "film")]
    assert found(recognizer.find("Frozen pizza for dinner again")) == []
    assert found(recognizer.find("pick me up at six")) == []
    assert found(Recognizer(Catalog(["Heat", "In Heat"], type="film")).find("De Niro is so good in Heat")) == [
        ("Heat", "film")
    ]


def test_a_sequel_is_not_taken_for_the_first_film(recognizer):
    assert found(recognizer.find("watching Toy Story 2 tonight")) == [("Toy Story 2", "film")]


def test_context_picks_the_kind():
    dune = Recognizer([Entry("Dune", type="movie"), Entry("Dune", type="novel")])
    assert found(dune.find("saw Dune at the cinema in IMAX")) == [("Dune", "movie")]
    assert found(dune.find("reading Dune, only 200 pages left")) == [("Dune", "novel")]


@pytest.mark.parametrize(
    ("name", "kind", "text", "mention"),
    [
        ("Zorblax Rising", "film", "just watched Zorblax Rising", "Zorblax Rising"),
        ("Zorvex Inc.", "company", "Zorvex beat earnings again", "Zorvex"),
        ("Valdemora", "place", "driving from Valdemora to Torrelumbre", "Valdemora"),
    ],
)
def test_a_name_that_it_never_saw_is_found(name, kind, text, mention):
    assert found(Recognizer([Entry(name, type=kind)]).find(text)) == [(mention, kind)]


def test_plain_nouns_are_not_taken_for_names_of_no_kind():
    recognizer = Recognizer(["Style", "People", "Canvas", "Blue", "Zorbel"])
    result = recognizer.find("most people like that style in blue canvas, but I got mine from Zorbel")
    assert [entity.text for entity in result.entities] == ["Zorbel"]


def test_a_handle_is_no_open_entity(recognizer):
    assert found(recognizer.tag("met @BarackObama in Chicago")) == [("Chicago", "LOCATION")]


@pytest.mark.parametrize("words", [*range(50, 70), 107, 108, 109, 500])
def test_a_name_is_found_anywhere_in_a_long_post(recognizer, words):
    filler = "it rained all day and the bus was late . ".split() * 60
    text = " ".join(filler[-words:]) + " Then we flew to Paris and watched Interstellar . " + " ".join(filler[:70])
    assert {("Paris", "LOCATION"), ("Interstellar", "film")} <= set(found(recognizer.tag(text)))


def test_new_titles_are_suggested_first(recognizer):
    frames = ["just watched {} last night, great movie", "the trailer for {} looks amazing", "{} is the best film"]
    titles = ["Crimson Harbor", "Velvet Orbit", "Interstellar"]
    posts = [Post(frame.format(title)) for title in titles for frame in frames]
    assert {each.name for each in suggest(posts, recognizer.catalog)[:2]} == {"Crimson Harbor", "Velvet Orbit"}
