"""The Nerit tagger as a model, and its folder."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from namedrop.catalog.kinds import ANY_NAME, KINDS
from namedrop.labels.names import closest_type
from namedrop.models.base import Prediction, Query
from namedrop.models.folder import writing_model
from namedrop.models.nerit.compiled import Floats, Keys
from namedrop.models.nerit.decode import ANY_TYPE, SPAN_COLUMNS, decode
from namedrop.models.nerit.features import FeatureIndex, Templates, extract
from namedrop.models.nerit.lattice import SCHEMES, transition_limits
from namedrop.text.span import Span

WEIGHTS_FILE = "weights.npz"

_BATCH_POSTS = 128  # their features stay in the processor's cache


class NeritModel:
    """A linear tagger that also scores catalog candidates.

    A score is the logistic of a span's margin, so the spans of the best tagging are those at 0.5 or over. A catalog
    candidate is scored as a span of the type that fits its kind, or of any type if there is none.
    """

    uses_patterns = False
    tag_threshold = find_threshold = 0.5

    def __init__(
        self, types: Sequence[str], scheme: str, templates: Templates, keys: Keys, weights: Floats, transitions: Floats
    ) -> None:
        self.types = tuple(types)
        self.scheme = scheme
        self.templates = templates
        self._index = FeatureIndex(keys)
        limits = transition_limits(len(types), SCHEMES[scheme])
        # The compiled loops check no bounds.
        if weights.shape != (len(keys), len(limits)) or transitions.shape != limits.shape or not types:
            raise ValueError("the weights do not fit the types")
        self._weights = weights
        self._transitions = np.where(limits < 0, limits, transitions)
        fitting = {kind: closest_type(kind, self.types) for kind in KINDS if kind != ANY_NAME}
        self._type_of_kind = {kind: self.types.index(name) for kind, name in fitting.items() if name}

    def predict(self, queries: Sequence[Query], *, tag: bool, explain: bool = False) -> list[Prediction]:
        """Score each query's candidates, and find its spans if `tag` is set. This model gives no explanations."""
        batches = (queries[start : start + _BATCH_POSTS] for start in range(0, len(queries), _BATCH_POSTS))
        return [prediction for batch in batches for prediction in self._predict(batch, tag)]

    def _predict(self, queries: Sequence[Query], tag: bool) -> Iterator[Prediction]:
        posts, words, keys = extract([query.tokens.words for query in queries], self.templates)
        asked = [
            (number, candidate.first, candidate.stop, self._type_of_kind.get(candidate.kind, ANY_TYPE))
            for number, query in enumerate(queries)
            for candidate in query.candidates
        ]
        found, margins, answers = decode(
            self._weights, self._transitions, SCHEMES[self.scheme], self._index.rows(keys), words, posts,
            np.array(asked, np.int64).reshape(-1, SPAN_COLUMNS),
        )  # fmt: skip
        spans: list[list[Span]] = [[] for _ in queries]
        if tag:
            for (post, first, stop, kind), score in zip(found.tolist(), _scores(margins), strict=True):
                start, end = queries[post].tokens.span(first, stop)
                spans[post].append(Span(start, end, self.types[kind], score))
        scores, taken = _scores(answers), 0
        for query, own in zip(queries, spans, strict=True):
            yield Prediction(own, scores[taken : (taken := taken + len(query.candidates))])

    def save(self, folder: Path) -> None:
        """Write the model's folder."""
        settings = {"types": self.types, "scheme": self.scheme, "templates": asdict(self.templates)}
        with writing_model(folder, "nerit", settings) as partial:
            np.savez_compressed(
                partial / WEIGHTS_FILE, keys=self._index.keys, weights=self._weights, transitions=self._transitions
            )


def _scores(margins: Floats) -> list[float]:
    """Return the logistic of each margin. It is computed with tanh, which cannot overflow."""
    scores: list[float] = (0.5 + 0.5 * np.tanh(margins.astype(np.float64) / 2)).round(3).tolist()
    return scores


def load(folder: Path, settings: dict[str, Any]) -> NeritModel:
    """Load a model that `NeritModel.save` wrote."""
    with np.load(folder / WEIGHTS_FILE, allow_pickle=False) as arrays:
        keys, weights, transitions = arrays["keys"], arrays["weights"], arrays["transitions"]
    templates = Templates(**settings["templates"])
    return NeritModel(settings["types"], settings["scheme"], templates, keys, weights, transitions)
