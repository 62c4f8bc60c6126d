"""The ways of writing a name that the matcher proposes, before any model judges them."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Catalog, Entry, Recognizer
from namedrop.catalog.bounds import CHOSEN_LIST
from namedrop.catalog.index import SMALL_CATALOG
from namedrop.catalog.namesakes import rank_entries


def surfaces(catalog, text):
    _, found = catalog.matcher().candidates([text]).get(0, (None, []))
    return [text[each.start : each.end] for each in found]


def ranked(entries, text, year=None):
    matcher = Catalog(entries).matcher()
    *_, candidate = matcher.candidates([text])[0][1]
    return [entry.name for entry, _ in rank_entries(text, candidate, matcher.profile, year)]


def padding(count):
    return [f"Zq{number}x" for number in range(count)]


@pytest.mark.parametrize(
    ("kind", "name", "text", "surface"),
    [
        ("person", "Barack Obama", "so Obama said", "Obama"),
        ("person", "Bernie Sanders", "go bernie", "bernie"),
        ("person", "Sanders, Bernie", "go Bernie Sanders", "Bernie Sanders"),
        ("senator", "Martin Luther King Jr.", "said Martin King", "Martin King"),
        ("person", "Donald Trump", "by Donald J. Trump", "Donald J. Trump"),
        ("person", "Kevin De Bruyne", "pass to De Bruyne", "De Bruyne"),
        ("person", "Barack Obama", "#ThankYouObama", "Obama"),
        ("person", "Donald Trump", "hi @realDonaldTrump", "realDonaldTrump"),
        ("person", "Nora Vantell", "hi @n_vantell", "n_vantell"),
        ("team", "Los Angeles Lakers", "lakers lost", "lakers"),
        ("team", "Los Angeles Lakers", "the LA Lakers lost", "LA Lakers"),
        ("team", "Cleveland Cavaliers", "go Cavs", "Cavs"),
        ("team", "Minnesota Timberwolves", "go Wolves", "Wolves"),
        ("football club", "Manchester United F.C.", "Man Utd lost", "Man Utd"),
        ("football club", "Manchester United", "#MUFC", "MUFC"),
        ("airline", "Delta Air Lines", "my Delta flight", "Delta"),
        ("airline", "Delta Air Lines", "@DeltaAssist help", "DeltaAssist"),
        ("airline", "Southwest Airlines", "@SouthwestAir help", "SouthwestAir"),
        ("company", "Apple Inc.", "Apple did it", "Apple"),
        ("company", "Amazon.com, Inc. Common Stock", "Amazon did it", "Amazon"),
        ("company", "Walt Disney Company (The) Common Stock", "Disney did it", "Disney"),
        ("company", "General Motors Company", "so GM recalls", "GM"),
        ("country", "United States of America", "in the U.S. now", "U.S"),
        ("software", "Apache Kafka", "we run kafka", "kafka"),
        ("software", "PostgreSQL", "we run Postgres", "Postgres"),
        ("film", "Fantastic Beasts and Where to Find Them", "#FantasticBeasts", "FantasticBeasts"),
        ("book", "Harry Potter and the Goblet of Fire", "read Goblet of Fire", "Goblet of Fire"),
        ("game", "The Legend of Zelda: Breath of the Wild", "played Zelda", "Zelda"),
        ("game", "Grand Theft Auto V", "played grand theft auto", "grand theft auto"),
        ("game", "Final Fantasy VII", "played ff7", "ff7"),
        ("brand", "Tesla", "three Teslas", "Teslas"),
        ("product", "Big Mac", "two big macs", "big macs"),
        ("team", "Arsenal", "come on Arsenalllll", "Arsenalllll"),
        ("team", "Liverpool", "LIVERPOOOOOL", "LIVERPOOOOOL"),
        ("place", "Москва", "лечу в Москву", "Москву"),
        ("place", "Россия", "в России", "России"),
        ("place", "Polska", "mieszkam w Polsce", "Polsce"),
        ("place", "Praha", "bydlím v Praze", "Praze"),
        ("place", "Helsinki", "asun Helsingissä", "Helsingissä"),
        ("place", "Ankara", "bugün ankarada", "ankarada"),
        ("place", "القاهرة", "سافرت للقاهرة", "للقاهرة"),
        ("place", "תל אביב", "פקקים בתל אביב", "תל אביב"),
        ("place", "Köln", "train to Koeln", "Koeln"),
        ("brand", "Spotify", "on sᴘᴏᴛɪғʏ now", "sᴘᴏᴛɪғʏ"),
        ("film", "Past Lives", "saw __Past Lives__", "Past Lives"),
        ("software", "C++", "in C++ only", "C++"),
        ("software", "C#", "in C# only", "C#"),
        ("software", "C#", "in csharp only", "csharp"),
        ("software", ".NET", "on .NET only", ".NET"),
        ("film", "Fast & Furious", "Fast &amp; Furious", "Fast &amp; Furious"),
        ("film", "Hello, Dolly!", "saw hello, dolly", "hello, dolly"),
        ("film", "Face/Off", "saw Face/Off", "Face/Off"),
        (
            "film",
            "Toy Story",
            "a long line of text that an editor wrapped just at Toy\nStory and went on",
            "Toy\nStory",
        ),
    ],
)
def test_a_way_of_writing_is_proposed_once(kind, name, text, surface):
    assert surfaces(Catalog([name], type=kind), text) == [surface]


@pytest.mark.parametrize(
    ("kind", "name", "text"),
    [
        ("airline", "Southwest Airlines", "all airlines are late"),
        ("airline", "Delta Air Lines", "@DeltaFanboy hello"),
        ("film", "The Dark Knight", "it is Dark"),
        ("place", "Roma", "a Roman road"),
        ("software", "C++", "vitamin C"),
        ("software", "C", "in C++ and C# only"),
        ("software", ".NET", "the net, or example.net"),
        ("film", "Toy Story", "to buy:\ntoy\nstory book"),
        ("film", "Toy Story", "a toy, story time"),
        ("film", "Toy Story", "toy/story"),
    ],
)
def test_other_words_are_not_proposed(kind, name, text):
    assert surfaces(Catalog([name], type=kind), text) == []


def test_an_alias_with_a_sign_needs_it():
    catalog = Catalog([Entry("Unity", aliases=("$U", "@made", "#gamedev"))])
    assert surfaces(catalog, "U.S. gamedev made u sad") == []
    assert surfaces(catalog, "$u by @made #GameDev") == ["u", "made", "GameDev"]


def test_initials_that_are_listed_as_a_cashtag_need_its_sign():
    catalog = Catalog([Entry("Zeta Air Lines", type="airline", aliases=("$ZAL",))])
    assert surfaces(catalog, "from ZAL to Oslo") == []
    assert surfaces(catalog, "sold $ZAL") == ["ZAL"]


def test_ticker_and_handle_columns_give_spellings():
    catalog = Catalog([Entry("Allstate", meta={"Symbol": "NYSE: ALL", "Twitter handle": "https://x.com/goodhands"})])
    assert surfaces(catalog, "$all or ALL, says @GoodHands") == ["all", "ALL", "GoodHands"]
    assert surfaces(catalog, "all in good hands") == []


def test_a_spelling_can_need_its_exact_case():
    everything = Catalog([Entry("Target", aliases=("TGT",), meta={"exact_case": "yes"})])
    assert surfaces(everything, "target Target TARGET Targets tgt TGT") == ["Target", "Targets", "TGT"]
    one = Catalog([Entry("Target", aliases=("TGT",), meta={"exact_case": "TGT"})])
    assert surfaces(one, "target tgt TGT") == ["target", "TGT"]


def test_a_shared_short_form_goes_to_the_likeliest_entry():
    beasts = [
        Entry("Fantastic Beasts: The Crimes of Grindelwald", type="film", year=2018),
        Entry("Fantastic Beasts and Where to Find Them", type="film", year=2016),
    ]
    assert ranked(beasts, "#FantasticBeasts", 2016) == [beasts[1].name, beasts[0].name]
    assert ranked(beasts, "#FantasticBeasts", 2018) == [beasts[0].name, beasts[1].name]
    people = [Entry("Paul Vexley", type="person"), Entry("Rand Paul", type="person")]
    assert ranked(people, "so Paul said") == ["Rand Paul", "Paul Vexley"]


def test_a_name_that_the_post_gives_elsewhere_settles_a_short_form_but_not_a_whole_name():
    def entries(names, text):
        return [mention.entry.name for mention in Recognizer(names, threshold=0).find(text).entities]

    for name in ("Ann Vexley", "Bob Vexley"):
        assert entries(["Ann Vexley", "Bob Vexley"], f"{name} won. Vexley smiled") == [name, name]
    assert entries(["Zorcoin", "Zorcoin Cash"], "Zorcoin Cash or Zorcoin") == ["Zorcoin Cash", "Zorcoin"]


def test_an_entrys_own_columns_pick_among_namesakes():
    books = [
        Entry("Emma", id="1", type="book", popularity=900, meta={"author": "Jane Austen"}),
        Entry("EMMA", id="2", type="book", popularity=1, meta={"author": "Kaoru Mori"}),
    ]
    assert ranked(books, "reading Emma") == ["Emma", "EMMA"]
    assert ranked(books, "Kaoru Mori drew Emma") == ["EMMA", "Emma"]


def test_a_short_form_of_too_many_entries_names_none():
    assert surfaces(Catalog([f"{name} Vexley" for name in padding(40)], type="person"), "so Vexley said") == []


def test_a_long_list_keeps_only_what_is_unlikely_to_be_chance():
    catalog = Catalog(["Up", "Heat", "The Ring", "Frozen", "Queens", *padding(CHOSEN_LIST)], type="film")
    assert surfaces(catalog, "Up and up in the heat of the ring, frozen #ScreamQueens") == ["frozen"]
    assert surfaces(catalog, 'saw Up, "heat" and #FrozenMovie') == ["Up", "heat", "Frozen"]


def test_loose_forms_come_and_go_with_the_size_of_the_catalog():
    catalog = Catalog(["Barack Obama", "Delta Air Lines", *padding(SMALL_CATALOG - 1)])
    assert surfaces(catalog, "Obama flies Delta") == ["Delta"]
    catalog.remove("Zq0x")
    assert surfaces(catalog, "Obama flies Delta") == ["Obama", "Delta"]
    catalog.add("Zq0x")
    assert surfaces(catalog, "Obama flies Delta") == ["Delta"]


NAMES = ["Rand Paul", "Paul Ryan", "Delta Air Lines", "C++", "C", "Москва", "Miami Heat", "Heat", "$GME"]
WORDS = "Paul Ryan Rand @DeltaHelp C++ C c# Москве heat Heattt #GoHeat $gme GME , / \n . the".split(" ")


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join), max_size=5), st.integers(0, 99))
def test_candidates_depend_on_neither_the_batch_nor_the_order_of_rows(texts, seed):
    def described(matcher, posts):
        found = matcher.candidates(posts)
        return [
            [
                (*each[:6], *each[7:], {matcher.entry(row).name for row in each.rows})
                for each in found.get(at, (0, []))[1]
            ]
            for at in range(len(posts))
        ]

    shuffled = Catalog(random.Random(seed).sample(NAMES, len(NAMES))).matcher()
    assert described(Catalog(NAMES).matcher(), texts) == [described(shuffled, [text])[0] for text in texts]
