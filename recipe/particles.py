"""Fit the model that cuts particles off names, on the model-labelled posts."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from namedrop.labels.example import Example
from namedrop.models.neural.particles import Cut, Particles, possible_cuts
from namedrop.text.tokens import Tokens

_EPOCHS = 6
_RATE = 0.35
_DROPOUT = 0.2
_LEAST_WEIGHT = 0.15


def whole_word_names(examples: Iterable[Example]) -> Iterator[tuple[str, str, Cut]]:
    """Yield each name as the tagger marks it, in whole words, with its type and its true cut."""
    for example in examples:
        tokens = Tokens(example.text)
        for span in example.spans:
            first, stop = tokens.covering(span.start, span.end)
            if first < stop:
                start, end = tokens.span(first, stop)
                yield example.text[start:end], span.type, (span.start - start, end - span.end)


def fit_particles(examples: Iterable[Example], seed: int) -> Particles:
    """Fit a softmax over each name's cuts, by AdaGrad."""
    # A frequent name counts a few times only, so that the weights serve new names.
    counts = Counter(whole_word_names(examples))
    choices = [
        (cuts, true_cut)
        for (name, label, true_cut), count in counts.items()
        if true_cut in (cuts := possible_cuts(name, label))
        for _ in range(min(count, 2))
    ]
    rng = random.Random(seed)
    weights: dict[str, float] = defaultdict(float)
    squares: dict[str, float] = defaultdict(lambda: 0.1)
    for _ in range(_EPOCHS):
        rng.shuffle(choices)
        for cuts, true_cut in choices:
            # One feature is hidden in every cut at once, as a new name hides its own.
            shown = [rng.random() > _DROPOUT for _ in cuts[true_cut]]
            seen = {cut: [each for each, keep in zip(own, shown, strict=True) if keep] for cut, own in cuts.items()}
            odds = {cut: math.exp(sum(weights[each] for each in own)) for cut, own in seen.items()}
            gradient: dict[str, float] = defaultdict(float)
            for cut, own in seen.items():
                for feature in own:
                    gradient[feature] += (cut == true_cut) - odds[cut] / sum(odds.values())
            for feature, slope in gradient.items():
                squares[feature] += slope**2
                weights[feature] += _RATE * slope / math.sqrt(squares[feature])
    return Particles({each: round(value, 2) for each, value in sorted(weights.items()) if abs(value) > _LEAST_WEIGHT})
