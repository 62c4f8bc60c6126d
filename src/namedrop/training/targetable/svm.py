"""Liblinear's L2-regularized L1-loss SVM, with the paper's settings."""

from collections.abc import Sequence

import numpy as np

from namedrop.errors import NamedropError
from namedrop.extras import needs_extra
from namedrop.models.targetable.features import Features
from namedrop.models.targetable.model import Weights
from namedrop.training.targetable.samples import LabelledMatch

with needs_extra("targetable"):
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.svm import LinearSVC

_COST = 0.1
_TOLERANCE = 0.1
_WEIGHT_DECIMALS = 6


def fit_weights(samples: Sequence[LabelledMatch], seed: int = 0) -> Weights:
    """Fit one SVM with the time features and one without. The samples must include both verdicts."""
    verdicts = [sample.is_mention for sample in samples]
    if not any(verdicts):
        raise NamedropError(
            "no labelled mention is a name in the catalog: pass a catalog that lists them, of their kind"
        )
    if all(verdicts):
        raise NamedropError(
            "every catalog match is labelled as a mention: add posts that use the names as ordinary words"
        )
    descriptions = [sample.description for sample in samples]
    undated = _fit([description.features for description in descriptions], verdicts, seed)
    if not any(description.time for description in descriptions):
        return Weights(undated, undated)
    return Weights(_fit([each.features | each.time for each in descriptions], verdicts, seed), undated)


def _fit(features: list[Features], verdicts: list[bool], seed: int) -> Features:
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(features)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)  # as liblinear asks
    svm = LinearSVC(loss="hinge", dual=True, C=_COST, tol=_TOLERANCE, fit_intercept=False, random_state=seed)
    weights = svm.fit(matrix, verdicts).coef_[0].round(_WEIGHT_DECIMALS).tolist()
    return {name: weight for name, weight in zip(vectorizer.feature_names_, weights, strict=True) if weight}
