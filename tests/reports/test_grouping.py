import csv
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop.reports.grouping import Spelling, group

RELEASED = Path(__file__).parents[1] / "results" / "released"


def mentions(rows):
    return {row["name"]: int(row["mentions"]) for row in rows}


@pytest.fixture
def debate(record, save):
    texts = [
        *["[[Marta Quillon|PERSON]] spoke"] * 8,
        *["[[Quillon|PERSON]] won"] * 9,
        "[[Marta|PERSON]] and [[Quillon's|ORGANIZATION]] plan, #[[Quillon2028|EVENT]]",
        "[[Senator Quillon|PERSON]], [[Marta J. Quillon|PERSON]]",
        "@realMartaQuillon @marta92 @somebody hello",
        "[[Ines Quillon|PERSON]] came",
        *["[[Hugo Brandvold|PERSON]]", "[[Lena Brandvold|PERSON]]"] * 2,
        "[[Brandvold|PERSON]] again",
        "[[Lena Brandvold|PERSON]] spoke, and [[Brandvold|PERSON]] was clear",
        *["#[[BigDebate|EVENT]]", "#[[bigdebate|WORK]]", "the [[Big Debate|EVENT]]"],
    ]
    return save(map(record, texts))


def test_short_forms_hashtags_and_handles_join_their_full_name(debate, table):
    rows = table("count", debate)
    assert mentions(rows) == {
        "Marta Quillon": 23, "Ines Quillon": 1, "Lena Brandvold": 4, "Hugo Brandvold": 2, "Brandvold": 1,
        "Big Debate": 3,
    }  # fmt: skip
    assert {"Quillon", "@realMartaQuillon", "#Quillon2028"} < set(rows[0]["spellings"].split("|"))
    assert [row["type"] for row in rows if row["name"] in ("Marta Quillon", "Big Debate")] == ["PERSON", "EVENT"]


def test_a_country_is_one_row_in_any_language(record, save, table):
    names = ["US", "U.S.", "USA", "America", "the United States", "Estados Unidos", "EEUU", "美国", "Deutschland"]
    others = ["England", "Island", "PHL", "CA"]
    posts = [record(f"[[{name}|LOCATION]]") for name in names + others] + [record("[[Chad|PERSON]]")]
    rows = table("count", save(posts))
    assert [(row["name"], row["country"], row["posts"]) for row in rows if row["country"]] == [
        ("United States", "US", "8"),
        ("Germany", "DE", "1"),
    ]


@pytest.mark.parametrize(
    ("short", "full", "is_joined"),
    [
        (("NRB", "ORGANIZATION", 3), ("Northern Rail Board", "ORGANIZATION", 2), True),
        (("Skylark", "ORGANIZATION", 3), ("Skylark Airlines", "ORGANIZATION", 2), True),
        (("@SkylarkAir", "", 30), ("Skylark Airlines", "ORGANIZATION", 2), True),
        (("Marta Quilon", "PERSON", 1), ("Marta Quillon", "PERSON", 9), True),
        (("Paris", "LOCATION", 3), ("Paris Quillon", "PERSON", 9), False),
        (("John", "PERSON", 3), ("John Quillon", "PERSON", 2), False),
        (("Hugo Quillon", "PERSON", 3), ("Hugo Quillon Jr", "PERSON", 3), False),
        (("DC", "LOCATION", 50), ("Dover Castle", "LOCATION", 1), False),
        (("Orbit 2", "WORK", 3), ("Orbit", "WORK", 30), False),
    ],
)
def test_what_joins(short, full, is_joined):
    one, other = group([Spelling(*short), Spelling(*full)]).thing_of
    assert (one == other) is is_joined


WORDS = st.sampled_from(
    ["Ana", "Quillon", "Quillons", "AQ", "the", "Dr", "US", "Air", "FC", "#", "@", "'s", "🍿", "20"]
)
TEXTS = st.builds(str.join, st.sampled_from([" ", ""]), st.lists(WORDS, min_size=1, max_size=3))
TYPES = st.sampled_from(["PERSON", "LOCATION", "ORGANIZATION", ""])


@given(st.lists(st.builds(Spelling, TEXTS, TYPES, st.integers(1, 9)), max_size=12))
def test_groups_do_not_depend_on_order(spellings):
    def things(given):
        groups = group(given)
        return {spelling: groups.things[at] for spelling, at in zip(given, groups.thing_of, strict=True)}

    assert things(spellings) == things(random.Random(0).sample(spellings, len(spellings)))


@pytest.mark.parametrize("results", ["results.jsonl", "results.csv"])
def test_without_grouping_the_rows_are_those_of_the_released_version(table, results):
    with (RELEASED / "counts.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *released = csv.reader(file)
    rows = table("count", RELEASED / results, "--no-grouping")
    assert [list(row.values())[: len(header)] for row in rows] == released


def test_saved_groups_can_be_corrected_and_given_back(debate, table):
    before = table("count", debate, "--save-groups", "groups.csv")
    assert table("count", debate, "--groups", "groups.csv") == before
    Path("groups.csv").write_text("name,type,aliases\nMarta Quillon,PERSON,Quillon\nHugo Brandvold,PERSON,Brandvold\n")
    after = mentions(table("count", debate, "--groups", "groups.csv"))
    assert (after["Marta"], after["Hugo Brandvold"], after["Lena Brandvold"]) == (1, 3, 4)


def test_names_and_types_can_be_left_out(debate, table):
    rows = table("count", debate, "--exclude", "marta quillon", "--exclude", "Brandvold", "--exclude-type", "event")
    assert set(mentions(rows)) == {"Ines Quillon", "Lena Brandvold", "Hugo Brandvold"}


def test_leaving_out_a_name_that_has_no_row_is_reported(debate, run, caplog):
    done = run("count", debate, "--exclude", "Quillon")
    assert "No row is called 'Quillon'" in done.stderr + caplog.text
