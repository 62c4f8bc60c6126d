from pathlib import Path

import numpy as np
import pytest

from namedrop import Catalog, Entry, Recognizer
from namedrop.models.base import Query
from namedrop.models.folder import load_model
from namedrop.text.tokens import Tokens
from namedrop.training.written import read_written

ACCURATE = Path(__file__).parents[3] / "accurate" / "namedrop_accurate" / "model"
GROUPS = read_written("dev")[::40]
TEXTS = ["", "🙂", *(post.text for group in GROUPS for post in group.posts)]
TEXTS.append(" ".join(TEXTS[:20]))


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer([Entry(group.name, type=group.kind) for group in GROUPS], model=ACCURATE, threshold=0)


@pytest.fixture(scope="module")
def tagged(recognizer):
    return [result.entities for result in recognizer.tag_many(TEXTS)]


def test_a_result_does_not_depend_on_its_batch(recognizer, tagged):
    assert [recognizer.tag(text).entities for text in TEXTS] == tagged


def test_find_gives_the_mentions_that_tag_gives(recognizer, tagged):
    mentions = [tuple(entity for entity in entities if entity.entry) for entities in tagged]
    assert any(mentions)
    assert [result.entities for result in recognizer.find_many(TEXTS)] == mentions
    assert recognizer.find("no name of the list").entities == ()


def test_only_doubts_get_a_second_opinion():
    found = Catalog([group.name for group in GROUPS]).matcher().candidates(TEXTS)
    queries = [Query(*each) for each in found.values()]
    first, both = (load_model(name).run(queries) for name in ("default", ACCURATE))
    changed = first.beliefs.logits != both.beliefs.logits
    assert 0 < changed.mean() < 1
    assert np.abs(first.beliefs.logits[changed]).max() < np.abs(first.beliefs.logits[~changed]).min()

    # The candidates that bring a post before the large network leave its sure tags alone.
    bare = load_model(ACCURATE).run([Query(query.tokens) for query in queries])
    assert np.array_equal(bare.probabilities, both.probabilities)
    assert 0 < (first.probabilities != both.probabilities).any(1).mean() < 1


def test_as_a_teacher_it_gives_a_state_for_every_word():
    assert load_model(ACCURATE).run([Query(Tokens("thank you so much"))], states=True).states.shape == (4, 768)
