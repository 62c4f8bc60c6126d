import random

import numpy as np
import pytest
from recipe.distil import GOLD_MIX
from recipe.implied import with_implied_verdicts
from recipe.teachers import TEACHERS

from namedrop.catalog.candidate import Candidate
from namedrop.labels.example import Example
from namedrop.text.fold import fold
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens
from namedrop.training.neural.samples import Sample
from namedrop.training.written import read_written
from recipe.corpora.labelled import CORPORA, read_corpus
from recipe.corpora.overlap import letters, reserved_posts
from recipe.gold import training_examples
from recipe.swaps import with_swapped_names
from recipe.verdicts import truth


def test_a_repost_equals_its_post():
    assert letters("RT @ana : Fast &amp; Furious!! http://t.co/x") == letters("fast & furious")


def test_written_splits_share_no_name():
    names = {split: {fold(group.name) for group in read_written(split)} for split in ("train", "dev", "test")}
    assert all(names.values())
    assert not names["train"] & (names["dev"] | names["test"])


def test_restricted_corpora_are_never_trained_on():
    mixes = [GOLD_MIX, *(mix for each in TEACHERS.values() for mix in (each.tagging_mix, each.verifying_mix))]
    assert not {"wnut16", "hinglish", "fashion"} & {name for mix in mixes for name in mix}


def test_no_training_post_equals_a_dev_or_test_post(data):
    kept = training_examples(data, "films")
    assert 600 < len(kept) < len(read_corpus(data, "films", "train"))
    assert not {letters(example.text) for example in kept} & reserved_posts(data)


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


def test_a_teachers_tags_imply_verdicts():
    sample = Sample("new boots from Zorbel Kane".split(), soft=np.eye(13, dtype=np.float32)[[0, 0, 0, 3, 4]])
    targets = {
        (verdict.surface, verdict.candidate.kind): verdict.target
        for seed in range(20)
        for verdict in with_implied_verdicts(sample, random.Random(seed)).verdicts
    }
    assert targets.pop(("Zorbel Kane", "name")) > targets.pop(("Zorbel Kane", "brand")) > 0.5
    assert {surface for surface, _ in targets} == {"new", "boots", "from"}
    assert set(targets.values()) == {0}
