import random

import pytest

from namedrop.catalog.candidate import Candidate
from namedrop.labels.example import Example
from namedrop.text.fold import fold
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens
from namedrop.training.written import read_written
from recipe.corpora.labelled import CORPORA, read_corpus
from recipe.corpora.overlap import letters
from recipe.hashtags import hashtag_samples, without_hashtag_parts
from recipe.swaps import with_swapped_names
from recipe.verdicts import truth


def test_a_repost_equals_its_post():
    assert letters("RT @ana : Fast &amp; Furious!! http://t.co/x") == letters("fast & furious")
    assert letters("fast & furious http via @user") == letters("Fast & Furious https://t.co/x via @ana")


def test_written_splits_share_no_name():
    names = {split: {fold(group.name) for group in read_written(split)} for split in ("train", "dev", "test")}
    assert all(names.values())
    assert not names["train"] & (names["dev"] | names["test"])


@pytest.mark.parametrize(
    ("name", "posts"), [("tweebank", 1201), ("wnut17", 1287), ("wnut16", 3850), ("mitchell-es", 504)]
)
def test_test_splits_have_their_published_size(data, name, posts):
    assert name in CORPORA
    assert len(read_corpus(data, name, "test")) == pytest.approx(posts, abs=1)


def test_a_swap_keeps_case_hashtags_and_other_offsets():
    example = Example("saw frozen in Oslo #Frozen", (Span(4, 10, "film"), Span(14, 18, "place"), Span(20, 26, "film")))
    swapped = with_swapped_names(example, {"film": ["Get Out"]}, random.Random(0))
    assert swapped.text == "saw get out in Oslo #GetOut"
    assert [swapped.text[span.start : span.end] for span in swapped.spans] == ["get out", "Oslo", "GetOut"]


@pytest.mark.parametrize(
    ("surface", "kind", "expected"),
    [("Chicago", "place", True), ("Chicago", "film", False), ("Chicago", "name", True), ("Heat", "film", None),
     ("love", "song", False)],
)  # fmt: skip
def test_what_labels_say_of_a_candidate(surface, kind, expected):
    example = Example("love Heat in Chicago", (Span(5, 9, "WORK"), Span(13, 20, "LOCATION")))
    tokens, start = Tokens(example.text), example.text.index(surface)
    candidate = Candidate(start, start + len(surface), *tokens.covering(start, start + len(surface)), "full", kind)
    assert truth(example, tokens, candidate, ("LOCATION", "WORK")) is expected


def test_a_name_inside_a_hashtag_is_taught_in_the_hashtags_words_alone():
    example = Example("#GoOslo #NewYork", (Span(3, 7, "LOCATION"), Span(9, 16, "LOCATION")))
    assert without_hashtag_parts(example).spans == example.spans[1:]
    assert [(each.words, each.allowed.argmax(1).tolist()) for each in hashtag_samples([example])] == [
        (["#", "Go", "Oslo"], [0, 0, 5]),
        (["#", "New", "York"], [0, 5, 6]),
    ]
