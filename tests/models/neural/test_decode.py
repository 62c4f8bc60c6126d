import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop.evaluation.calibration import fit_calibration
from namedrop.labels.bio import tag_runs
from namedrop.models.neural.decode import decode
from namedrop.models.neural.vocabulary import WINDOW
from namedrop.models.neural.windows import window_of, windows

TAGS = ["O", "B-0", "I-0", "B-1", "I-1"]


def likeliest_valid_runs(probabilities):
    def is_valid(path):
        return all(tag % 2 or not tag or before in (tag, tag - 1) for before, tag in itertools.pairwise((0, *path)))

    paths = filter(is_valid, itertools.product(range(len(TAGS)), repeat=len(probabilities)))
    best = max(paths, key=lambda path: np.prod([row[tag] for row, tag in zip(probabilities, path, strict=True)]))
    return [(first, stop, int(kind)) for first, stop, kind in tag_runs([TAGS[tag] for tag in best])]


@given(st.lists(st.integers(0, 4), min_size=1, max_size=4).filter(any), st.integers(0, 10_000))
def test_decoding_finds_the_likeliest_valid_tags(lengths, seed):
    probabilities = np.random.default_rng(seed).dirichlet([0.5] * len(TAGS), sum(lengths)).astype(np.float32)
    posts = np.split(probabilities, np.cumsum(lengths)[:-1])
    expected = [(number, *run) for number, post in enumerate(posts) for run in likeliest_valid_runs(post)]
    assert [span[:4] for span in decode(probabilities, lengths, (1, 1), (1, 0))] == expected


@given(st.integers(1, 700))
def test_one_window_answers_for_each_word(words):
    parts = windows(words)
    answered = [(word, number) for number, part in enumerate(parts) for word in range(part.first, part.stop)[part.kept]]
    assert answered == [(word, window_of(word, len(parts))) for word in range(words)]
    assert all(part.stop - part.first <= WINDOW for part in parts)


def test_calibration_finds_the_true_rates():
    scores, truths = [0.9] * 1000 + [0.1] * 1000, [True] * 700 + [False] * 600 + [True] * 300 + [False] * 400
    assert fit_calibration(scores, truths) == pytest.approx((0.386, 0), abs=0.01)


def test_a_clear_name_of_an_unclear_type_scores_above_an_unclear_name():
    def score(*probabilities):
        [(*_, found)] = decode(np.array([probabilities], np.float32), [1], (1, 1), (1, 0), other_types=0.5)
        return found

    assert score(0.1, 0.5, 0, 0.4, 0) == 0.7
    assert score(0.4, 0.6, 0, 0, 0) == 0.6
