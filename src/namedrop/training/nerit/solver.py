"""A structural SVM over tag sequences, solved in the dual by block-coordinate pairwise Frank-Wolfe.

It minimizes |w|^2 / 2 + cost * (the sum over sequences of the most by which a tagging's score and loss exceed the
true tagging's score). Each sequence spreads a mass of `cost` over a few taggings. A step moves mass from the one
that deserves it least to the one that loss-augmented Viterbi finds, as far as improves the dual. So there is no
learning rate, and the duality gap says when to stop.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from namedrop.models.nerit.compiled import Floats, Ints, Rows, compiled
from namedrop.models.nerit.lattice import OUTSIDE, best_path, best_prefixes, emissions

_TAGGINGS = 16
"""How many a sequence can hold mass on."""

_TOLERANCE = 0.1
"""The duality gap to stop at, as a share of the objective."""

_ROUNDS = 3
"""A pass over all sequences is followed by this many over the half that were furthest from their optimum."""

_FREE_SLOT_LAG = 1e-9
"""How far an empty slot counts as behind the best tagging: just more than a held tagging that ties with it."""

_MIN_SQUARED_LENGTH = 1e-6  # prevents a division by zero

_FIRST, _STOP = range(2)  # the columns of `sequences`
_RAISED, _LOWERED = range(2)  # the columns of `cells`

Doubles = NDArray[np.float64]
Tags = NDArray[np.int16]


class Problem(NamedTuple):
    """The training data, as arrays."""

    sequences: Ints
    """The first word and the stop of each."""
    words: Ints
    """Word `w` has the features `rows[words[w] : words[w + 1]]`."""
    rows: Rows
    gold: Tags
    """For each word."""
    losses: Floats
    """What it costs to give a word of one tag another."""
    limits: Floats
    """Added to the transitions, to forbid some."""


class Solution(NamedTuple):
    """The fitted weights, and how near to the optimum they are."""

    weights: Floats
    """By feature and tag."""
    transitions: Floats
    gap: float
    """The duality gap over the last pass, as a share of the objective."""


def solve(problem: Problem, cost: float, *, epochs: int, seed: int, progress: bool = False) -> Solution:
    """Fit the weights. It stops once the duality gap is small enough, or after `epochs` passes."""
    count, tags = len(problem.sequences), len(problem.limits)
    table = np.zeros((tags + problem.rows.max() + 1, tags), np.float32)  # one array, so that one number names a cell
    transitions, weights = table[:tags], table[tags:]
    transitions += problem.limits
    first, stop = problem.sequences.T
    cells = np.empty(((problem.words[stop] - problem.words[first] + stop - first).max() + 1, 2), np.int64)
    taggings = np.tile(problem.gold, (_TAGGINGS, 1))
    masses = np.zeros((count, _TAGGINGS))
    masses[:, 0] = cost  # all on the true tagging at first
    gaps, hinges = np.zeros(count), np.zeros(count)
    data = (problem.sequences, problem.words, problem.rows, problem.gold, problem.losses)
    state = (*data, table, cells, taggings, masses, gaps, hinges)
    random = np.random.default_rng(seed)
    gap = 1.0
    for _ in tqdm(range(epochs), "Training", unit="epoch", leave=False, disable=None if progress else True):
        _visit(random.permutation(count), *state)
        squares = float(np.einsum("ij,ij", weights, weights) + np.square(transitions[problem.limits == 0]).sum())
        gap = gaps.sum() / (squares / 2 + cost * hinges.sum())
        if gap < _TOLERANCE:
            break
        for _ in range(_ROUNDS):
            _visit(random.permutation(np.flatnonzero(gaps >= gaps.mean())), *state)
    return Solution(weights, transitions, gap)


@compiled
def _visit(
    order: Ints, sequences: Ints, words: Ints, rows: Rows, gold: Tags, losses: Floats,
    table: Floats, cells: Ints, taggings: Tags, masses: Doubles, gaps: Doubles, hinges: Doubles,
) -> None:  # fmt: skip
    """Take one step for each of these sequences, and note its share of the gap and its hinge loss."""
    transitions, weights, flat = table[: len(losses)], table[len(losses) :], table.reshape(-1)
    for sequence in order:
        first, stop = sequences[sequence, _FIRST], sequences[sequence, _STOP]
        scores = emissions(weights, rows, words, first, stop)
        for word in range(stop - first):
            for tag in range(len(losses)):
                scores[word, tag] += losses[gold[first + word], tag]
        violator = best_path(best_prefixes(scores, transitions), transitions)
        highest = _score(violator, scores, transitions)
        hinges[sequence] = highest - _score(gold[first:stop], scores, transitions)

        mass = masses[sequence]
        source = target = -1
        most, least, gap = 0.0, np.inf, 0.0
        for slot in range(len(mass)):
            behind = (
                highest - _score(taggings[slot, first:stop], scores, transitions) if mass[slot] > 0 else _FREE_SLOT_LAG
            )
            gap += mass[slot] * behind
            if mass[slot] > 0 and behind > most:
                source, most = slot, behind
            if behind < least:  # a held tagging as good as the violator, or else a free slot, or else the best held
                target, least = slot, behind
        gaps[sequence] = gap
        if source < 0 or source == target:
            continue
        toward, away = taggings[target, first:stop], taggings[source, first:stop]
        if mass[target] == 0:
            for word in range(stop - first):
                toward[word] = violator[word]
        count = _difference(away, toward, first, words, rows, len(transitions), cells)
        step = _step(flat, cells[:count], most - least, mass[source])
        mass[source] -= step
        mass[target] += step


@compiled
def _score(path: Ints | Tags, scores: Floats, transitions: Floats) -> float:
    """Return the total of a path's emission and transition scores."""
    total, before = 0.0, OUTSIDE
    for word in range(len(path)):
        total += transitions[before, path[word]] + scores[word, path[word]]
        before = path[word]
    return float(total + transitions[before, OUTSIDE])


@compiled
def _difference(raised: Tags, lowered: Tags, first: int, words: Ints, rows: Rows, tags: int, cells: Ints) -> int:
    """Fill `cells` with the pairs of weights where one tagging differs from another. Returns how many."""
    count = 0
    up_before = down_before = OUTSIDE
    for word in range(len(raised) + 1):
        up = down = OUTSIDE
        if word < len(raised):
            up, down = raised[word], lowered[word]
        if up != down:
            for at in range(words[first + word], words[first + word + 1]):
                start = (tags + rows[at]) * tags
                cells[count, _RAISED], cells[count, _LOWERED] = start + up, start + down
                count += 1
        if up != down or up_before != down_before:
            cells[count, _RAISED], cells[count, _LOWERED] = up_before * tags + up, down_before * tags + down
            count += 1
        up_before, down_before = up, down
    return count


@compiled
def _step(flat: Floats, cells: Ints, slope: float, longest: float) -> float:
    """Raise the first weight of each pair and lower the second, by the step that is best for the dual."""
    # Cells recur, so the direction's squared length is no simple count. A unit step shows it: moving a weight from
    # `a` to `a + 1` adds `2a + 1` to |w|^2, and in all that makes twice the lead before, plus the squared length.
    squared_length = 0.0
    for pair in range(len(cells)):
        squared_length -= 2 * (flat[cells[pair, _RAISED]] - flat[cells[pair, _LOWERED]])
    for pair in range(len(cells)):
        squared_length += 2 * (flat[cells[pair, _RAISED]] - flat[cells[pair, _LOWERED]] + 1)
        flat[cells[pair, _RAISED]] += 1
        flat[cells[pair, _LOWERED]] -= 1
    step = min(longest, slope / max(squared_length, _MIN_SQUARED_LENGTH))
    for pair in range(len(cells)):
        flat[cells[pair, _RAISED]] += step - 1
        flat[cells[pair, _LOWERED]] -= step - 1
    return step
