"""No post that a model learns from, or is tuned on, is a test post. This check shares no code with the filter."""

import random
import re

import pytest

from namedrop.training.written import read_written
from recipe.corpora.field import read_lists
from recipe.corpora.labelled import CORPORA, read_published
from recipe.corpora.splits import read_split, read_written_split
from recipe.corpora.streams import texts_by_reference
from recipe.corpora.tagged import TAGGED, read_tagged
from recipe.listed import judged_lists
from recipe.mentions import Sources
from recipe.mixes import CORPORA_MIX, LARGE_MIX, POSTS_MIX, REHEARSAL_MIX
from recipe.plan import Plan


def fingerprints(texts):
    """Give the lower-case letters of each text's words, where those say enough to be one post."""
    kept = (
        (word for word in text.replace("&amp;", "&").split() if word != "RT" and not word.startswith(("@", "http")))
        for text in texts
    )
    return {key for words in kept if len(key := re.sub(r"[\W\d_]", "", "".join(words)).lower()) > 12}


@pytest.fixture(scope="module")
def tested(data):
    texts = [example.text for name in CORPORA for example in read_published(data, name, "test")]
    texts += [example.text for name in TAGGED for example in read_tagged(data, name, "test")]
    texts += [post.text for group in read_written("test") for post in group.posts]
    texts += [post.text for test in read_lists("blind") for post in test.labelled_posts(texts_by_reference(data))]
    found = fingerprints(texts)
    assert len(found) > 40_000
    return found


@pytest.mark.parametrize("split", ["train", "dev"])
def test_labelled_posts(data, tested, split):
    texts = [example.text for name in (*CORPORA, *TAGGED) for example in read_split(data, name, split)]
    texts += [post.text for group in read_written_split(data, split) for post in group.posts]
    assert len(texts) > 15_000
    assert not fingerprints(texts) & tested


def test_unlabelled_posts_and_hits_of_lists(data, tested):
    sources = Sources(data, Plan(scale=0.1))
    assert not fingerprints(sources.real_posts.values()) & tested
    for held_out in (False, True):
        texts = [post.query.tokens.text for post in judged_lists(sources, held_out=held_out)]
        assert len(texts) > 500
        assert not fingerprints(texts) & tested


def test_the_posts_that_adapting_rehearses(tested):
    assert not fingerprints(post.text for group in read_written("train") for post in group.posts) & tested


def test_restricted_corpora_are_never_trained_on():
    restricted = {"wnut16", "hinglish", "fashion", "lang-uk", "masakhaner-sw", "masakhaner-ha"}
    assert restricted < set(CORPORA)
    assert not any(restricted & set(mix.corpora) for mix in (CORPORA_MIX, POSTS_MIX, REHEARSAL_MIX, LARGE_MIX))


def test_a_language_that_is_left_out_gives_no_posts(data):
    sources = Sources(data, Plan(without=frozenset(["tr"])))
    drawn = sources.draw_examples(dict.fromkeys(("posts-tr", "multiconer1-tr", "posts-pl"), 5), random.Random(0))
    assert [name for name, _ in drawn] == ["posts-pl"] * 5
