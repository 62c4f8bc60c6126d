"""The field tests and the training lists."""

import re
from pathlib import Path

import pytest

from namedrop.evaluation.scores import Score
from recipe.corpora.field import LabelledPost, NameList, read_lists
from recipe.corpora.field_scores import pair_score
from recipe.corpora.streams import TEST_STREAMS, read_streams


def test_a_third_of_the_tests_are_blind_and_no_list_teaches_their_own_kinds():
    blind = read_lists("blind")
    assert 3 * len(blind) >= len(read_lists("dev", "blind")) >= 14
    assert {"airline", "drug"} <= {test.kind for test in blind} - {each.kind for each in read_lists("train", "dev")}


def test_training_hits_avoid_the_blind_lists_and_streams():
    blind_names = {row["name"].lower() for test in read_lists("blind") for row in test.entries}
    for each in read_lists("train"):
        hits = each.labelled_hits()
        assert not any(hit.reference.startswith(TEST_STREAMS) for hit in hits)
        assert each.catalog or blind_names.isdisjoint(hit.entry.lower() for hit in hits)


def test_no_training_hit_is_in_a_post_of_a_field_test(data):
    texts = {post.reference: post.text for post in read_streams(data)}

    def words(text):
        return " ".join(re.sub(r"@\w+|http\S+", "", text).lower().split())

    tested = {words(post.text) for test in read_lists("dev", "blind") for post in test.labelled_posts(texts)}
    taught = {words(texts[hit.reference]) for each in read_lists("train") for hit in each.labelled_hits()}
    assert len(taught) > 50_000
    assert not tested & taught


@pytest.mark.parametrize(
    ("text", "typed", "with_spellings"),
    [
        ("go Miami  Heat", [], ["Heat"]),
        ("go miami heat", ["miami heat"], ["miami heat"]),
        ("#GoHeat wheat http://a.b/heat", [], ["Heat"]),
        ("MIA or mia", [], ["MIA"]),
    ],
)
def test_the_keyword_baseline(text, typed, with_spellings):
    names = NameList(Path("teams"), "", "dev", "team", [], [{"name": "Miami Heat", "spellings": ["Heat", "MIA"]}])
    for flag, expected in ((False, typed), (True, with_spellings)):
        assert [text[start:end] for _, start, end in names.keyword_hits(text, with_spellings=flag)] == expected


def test_pairs_count_once_and_unclear_ones_count_neither_way():
    post = LabelledPost("", "", frozenset(("Heat", "The Ring")), frozenset(("Up",)))
    assert pair_score([post], [["Heat", "Heat", "Up", "Cars"]]) == Score(correct=1, predicted=2, gold=2)
