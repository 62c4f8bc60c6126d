"""The compiled loops, against brute force."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop.labels.bio import tag_runs
from namedrop.models.nerit.decode import decode
from namedrop.models.nerit.features import Templates, extract
from namedrop.models.nerit.lattice import transition_limits
from namedrop.training.nerit import solver

NOTHING = {"token": False, "ngrams": 0, "context": 0, "length": False, "position": False}
WORDS = st.lists(st.text("abÁ北😀", min_size=1, max_size=6), min_size=1, max_size=5)


def keys_of(words, **on):
    _, bounds, keys = extract([["other", "post"], [], words], Templates(**NOTHING | on))
    return [keys[start:end].tolist() for start, end in pairwise(bounds[2:])]


def paths(length, limits):
    every = product(range(len(limits)), repeat=length)
    return [path for path in every if all(limits[step] == 0 for step in pairwise((0, *path, 0)))]


def path_score(path, scores, transitions):
    return sum(scores[range(len(path)), path]) + sum(transitions[step] for step in pairwise((0, *path, 0)))


@given(WORDS, st.integers(1, 7))
def test_ngram_keys_stand_one_for_one_for_the_ngrams(words, longest):
    grams = [
        gram
        for padded in (f" {word} " for word in words)
        for start in range(len(padded))
        for end in range(start + 1, min(start + longest, len(padded)) + 1)
        if (gram := padded[start:end]) != " "
    ]
    keys = [key for own in keys_of(words, ngrams=longest) for key in own]
    assert len(set(zip(grams, keys, strict=True))) == len(set(grams)) == len(set(keys))


def test_each_template_sees_only_its_own_evidence():
    first, second, third = keys_of(["in", "Lima", "in"], token=True)
    assert first == third != second
    assert keys_of(["a", "in", "Lima"], context=1)[2] == keys_of(["in", "Oslo"], context=1)[1]
    assert keys_of(["a", "in", "Lima"], context=2)[2] != keys_of(["in", "Oslo"], context=2)[1]
    assert keys_of(["in", "x"], context=1)[1] != keys_of(["x", "in"], context=1)[0]
    assert keys_of(["Lima"], length=True) == keys_of(["Oslo"], length=True) != keys_of(["Rio"], length=True)
    assert keys_of(["Lima"] * 30, length=True)[0] != keys_of(["Lima"], length=True)[0]
    assert sorted(Counter(own[0] for own in keys_of(["x"] * 20, position=True)).values()) == [1, 1, 3, 3, 4, 4, 4]


@given(st.integers(1, 3), st.sampled_from([2, 4]), st.integers(0, 1000))
def test_spans_and_margins_match_brute_force(length, parts, seed):
    random, limits = np.random.default_rng(seed), transition_limits(2, parts)
    scores = random.normal(size=(length, len(limits))).astype(np.float32)
    transitions = limits + random.normal(size=limits.shape).astype(np.float32)
    names = ["O", *(f"{prefix}-{kind}" for kind in "01" for prefix in "BILU"[:parts])]
    totals = {path: path_score(path, scores, transitions) for path in paths(length, limits)}
    runs = {path: [(*run[:2], int(run[2])) for run in tag_runs([names[tag] for tag in path])] for path in totals}
    best = max(totals, key=totals.get)
    asked = [(0, first, stop, kind) for stop in range(1, length + 1) for first in range(stop) for kind in (0, 1)]

    rows, words, posts = np.arange(length, dtype=np.int32), np.arange(length + 1), np.array([0, length])
    spans, _, answers = decode(scores, transitions, parts, rows, words, posts, np.array(asked))
    assert [tuple(span[1:]) for span in spans] == runs[best]
    for (_, first, stop, kind), answer in zip(asked, answers, strict=True):
        if (first, stop, kind) in runs[best]:
            expected = totals[best] - max(totals[path] for path in totals if path[first:stop] != best[first:stop])
        else:
            forced = max(totals[path] for path in totals if (first, stop, kind) in runs[path])
            expected = min(forced - totals[best], -0.01)
        assert answer == pytest.approx(expected, abs=1e-4)


def test_the_solver_reaches_the_optimum_of_the_svm(monkeypatch):
    """By a general solver, with one constraint for every tagging."""
    from scipy.optimize import LinearConstraint, minimize

    limits, cost = transition_limits(1, 2), 0.7
    rows = np.array([0, 0, 1, 2, 1, 0, 2, 2, 1, 1, 0, 2], np.int32)
    gold, sequences = np.array([1, 2, 0, 0, 1, 0], np.int16), np.array([[0, 3], [3, 6]])

    def counts(first, path):
        table = np.zeros((6, 3))
        np.add.at(table, (rows[2 * first : 2 * first + 6], np.repeat(path, 2)), 1)
        np.add.at(table, (3 + np.array([0, *path]), [*path, 0]), 1)
        return table.ravel()

    every = [(number, first, path) for number, (first, _) in enumerate(sequences) for path in paths(3, limits)]
    matrix = [
        [*counts(first, gold[first : first + 3]) - counts(first, path), *np.eye(2)[n]] for n, first, path in every
    ]
    losses = [np.sum(gold[first : first + 3] != path) for _, first, path in every]
    optimum = minimize(
        lambda x: x[:18] @ x[:18] / 2 + cost * x[18:].sum(),
        np.zeros(20),
        constraints=LinearConstraint(matrix, losses),
        tol=1e-10,
    )
    monkeypatch.setattr(solver, "_TOLERANCE", 1e-6)
    problem = solver.Problem(sequences, np.arange(0, 13, 2), rows, gold, 1 - np.eye(3, dtype=np.float32), limits)
    solution = solver.solve(problem, cost, epochs=500, seed=0)
    found = np.concatenate([solution.weights, solution.transitions * (limits == 0)]).ravel()
    assert found == pytest.approx(optimum.x[:18], abs=5e-3)
