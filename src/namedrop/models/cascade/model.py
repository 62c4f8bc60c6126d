"""Ask a large network for a second opinion wherever the default model is unsure."""

import json
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from namedrop.errors import NamedropError
from namedrop.models.base import Query
from namedrop.models.decision.stage import Decision
from namedrop.models.folder import DEFAULT_FOLDER, MANIFEST
from namedrop.models.neural.model import GRAPH_FILE, NeuralModel, Outputs, Tuning, load_neural, load_parts
from namedrop.models.neural.particles import Particles
from namedrop.models.neural.vocabulary import PieceVocabulary

# On the dev splits, asking about every post would gain under half a point of F1, and take over twice as long.
_SURE_TAG = 0.7
_SURE_LOGIT = 5.0
_SECOND_SHARE = 0.5


class Cascade(NeuralModel):
    """The default model and a large network. Its own graph is the large network's."""

    def __init__(
        self,
        first: NeuralModel,
        graph: Path | bytes,
        vocabulary: PieceVocabulary,
        types: Sequence[str],
        tuning: Tuning,
        decision: Decision | None = None,
        particles: Particles | None = None,
    ) -> None:
        super().__init__(graph, vocabulary, types, tuning, decision, particles)
        self._first = first

    def run(self, queries: Sequence[Query], *, tag: bool = True, states: bool = False) -> Outputs:
        """Blend in the large network's answers where the default is unsure. Tags and candidates are judged apart."""
        if states:  # as a teacher, the large network reads every post
            return super().run(queries, tag=tag, states=True)
        probabilities, beliefs, _ = self._first.run(queries, tag=tag)
        lengths = np.array([len(query.tokens.words) if tag else 0 for query in queries], np.intp)
        post_of_word = np.arange(len(queries)).repeat(lengths)
        unsure_posts = np.bincount(post_of_word[probabilities.max(1) < _SURE_TAG], minlength=len(queries)) > 0
        unsure_candidates = np.abs(beliefs.logits) < _SURE_LOGIT

        flags = iter(unsure_candidates.tolist())
        queries = [query._replace(candidates=[each for each in query.candidates if next(flags)]) for query in queries]
        is_asked = unsure_posts | np.array([bool(query.candidates) for query in queries], np.bool_)
        second = super().run(list(compress(queries, is_asked)), tag=tag)

        unsure_words = unsure_posts[post_of_word]
        opinions = second.probabilities[unsure_words[is_asked[post_of_word]]]
        probabilities[unsure_words] += _SECOND_SHARE * (opinions - probabilities[unsure_words])
        for own, opinion in zip(beliefs, second.beliefs, strict=True):
            own[unsure_candidates] += _SECOND_SHARE * (opinion - own[unsure_candidates])
        return Outputs(probabilities, beliefs, None)


def default_checksum(folder: Path = DEFAULT_FOLDER) -> str:
    """Return the checksum of the default network, which a large one is tuned to follow."""
    checksum: str = json.loads((folder / MANIFEST).read_bytes())["files"][GRAPH_FILE]
    return checksum


def load(folder: Path, settings: dict[str, Any]) -> Cascade:
    """Load the large network, if it was made for this default model."""
    if settings.get("follows") != default_checksum():
        raise NamedropError(
            f"the accurate model at {folder} was made for another release's default model: "
            "run `pip install . ./accurate` in one clone of namedrop"
        )
    return Cascade(load_neural("default"), *load_parts(folder, settings))
