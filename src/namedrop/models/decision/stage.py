"""The small network that weighs a candidate's features, and its reasons in plain words."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from namedrop.models.base import Query, Reasons
from namedrop.models.decision.features import COLUMNS, FEATURES, Beliefs, Rows, describe, with_products
from namedrop.models.decision.screen import is_doubtful
from namedrop.models.neural.decode import logistic

DECISION_FILE = "decision.json"

_HOPELESS_LOGIT = -4.0
_LEAST_EFFECT = 0.5
"""A group is a reason if it moves the logit by this much."""

_PHRASES = {
    "rarity": ("these words are seldom there by chance", "these are ordinary words"),
    "case": ("its case suggests a name", "its case does not suggest a name"),
    "form": ("the spelling is close to the listed name", "the spelling is a short or loose form of the name"),
    "marks": ("a sign or punctuation marks it as a name", "its sign or punctuation suggests something else"),
    "columns": ("the post has something from the entry's own columns", None),
    "age": ("the entry's year fits", "the entry's year makes it unlikely"),
    "company": ("the post's other names support it", "nothing else in the post supports it"),
    "list": ("it is on a short list", "a long list holds many names by chance"),
    "whole": ("it seems to be a whole name", "it seems to be a part of a longer name or phrase"),
    "context": ("the words around it fit this kind of name", "the words around it do not suggest this kind of name"),
}


def _are_open(queries: Sequence[Query], logits: Sequence[float]) -> list[bool]:
    """Tell which candidates need weighing. Most hits of a long list are known words that the network rules out."""
    pairs = ((query, candidate) for query in queries for candidate in query.candidates)
    return [logit > _HOPELESS_LOGIT or not is_doubtful(*pair) for logit, pair in zip(logits, pairs, strict=True)]


class Decision(NamedTuple):
    """One hidden layer beside a linear term. The weights read features as they are, without scaling."""

    typical: Rows
    """The mean features of the candidates that could go either way, which reasons are measured against."""
    hidden: Rows
    hidden_biases: Rows
    output: Rows
    linear: Rows
    bias: Rows

    @classmethod
    def load(cls, path: Path) -> "Decision":
        """Read a decision stage. A feature that it was not fitted with has no weight."""
        stored = orjson.loads(path.read_bytes())
        arrays = {field: np.array(stored[field], np.float64) for field in cls._fields}
        places = [FEATURES.index(name) for name in stored["features"]]
        for field in ("typical", "hidden", "linear"):
            values, arrays[field] = arrays[field], np.zeros((*arrays[field].shape[:-1], len(FEATURES)))
            arrays[field][..., places] = values
        return cls(**arrays)

    def save(self, path: Path) -> None:
        """Write it as JSON, with the names of its features."""
        arrays = {field: values.round(5).tolist() for field, values in self._asdict().items()}
        path.write_bytes(orjson.dumps({"features": FEATURES, **arrays}))

    def decide(
        self, queries: Sequence[Query], beliefs: Beliefs, types: Sequence[str], *, explain: bool
    ) -> tuple[list[float], list[Reasons]]:
        """Return each candidate's score, to three decimals, and its reasons if they are asked for."""
        is_open = _are_open(queries, beliefs.logits.tolist())
        rows = describe(queries, beliefs, types, None if explain else is_open)
        logits = beliefs.logits.astype(np.float64)
        logits[is_open] = self.logits(rows[is_open] if explain else rows)
        return logistic(logits).round(3).tolist(), self.reasons(rows) if explain else []

    def logits(self, rows: Rows) -> Rows:
        """Return the log odds that each row of features is a mention."""
        # Unlike a matrix product, einsum uses one core and sums a row alike in any batch.
        hidden = np.maximum(np.einsum("cf,hf->ch", rows, self.hidden) + self.hidden_biases, 0)
        logits: Rows = np.einsum("ch,h->c", hidden, self.output) + np.einsum("cf,f->c", rows, self.linear) + self.bias
        return logits

    def reasons(self, rows: Rows) -> list[Reasons]:
        """Say what counted for and against each row, strongest first, by making one group typical at a time."""
        logits, effects = self.logits(rows), []
        for group in _PHRASES:
            changed = rows.copy()
            changed[:, COLUMNS[group]] = self.typical[COLUMNS[group]]
            effects.append(logits - self.logits(with_products(changed)))
        reasons = []
        for own in np.transpose(effects).tolist():
            ranked = sorted(zip(own, _PHRASES.values(), strict=True), key=lambda pair: -abs(pair[0]))
            favouring = tuple(pro for effect, (pro, _) in ranked if effect >= _LEAST_EFFECT)
            against = tuple(con for effect, (_, con) in ranked if effect <= -_LEAST_EFFECT and con)
            reasons.append(Reasons(favouring, against))
        return reasons
