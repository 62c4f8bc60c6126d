"""Train word2vec, with phrases, and keep each term's nearest neighbours."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from namedrop.extras import needs_extra
from namedrop.models.targetable.hashtags import Lexicon
from namedrop.models.targetable.neighbours import JOINER, Neighbours
from namedrop.models.targetable.normalize import normalize
from namedrop.text.tokens import Tokens

NEAREST = 10

_MIN_COUNT = 5
_MAX_TERMS = 50_000
"""Every term is compared with every other."""
_BLOCK_TERMS = 512
_EPOCHS = 15
_BELOW_ANY_COSINE = -2


def train_neighbours(texts: Iterable[str], lexicon: Lexicon, seed: int = 0) -> Neighbours:
    """Train word2vec on the texts, normalized as posts are, and return each term's nearest neighbours.

    It uses one worker, so that a seed always gives the same result.
    """
    with needs_extra("targetable"):
        from gensim.models import Phrases, Word2Vec

    shared: dict[str, str] = {}  # one copy of each word
    sentences = [
        [shared.setdefault(form, form) for word in normalize(Tokens(text), lexicon) if (form := word.form)]
        for text in texts
    ]
    phrases = Phrases(sentences, min_count=_MIN_COUNT, delimiter=JOINER).freeze()
    sentences = [phrases[sentence] for sentence in sentences]
    model = Word2Vec(min_count=_MIN_COUNT, max_final_vocab=_MAX_TERMS, epochs=_EPOCHS, workers=1, seed=seed)
    model.build_vocab(sentences)
    terms = model.wv.index_to_key
    size = max(min(NEAREST, len(terms) - 1), 0)
    if not size:
        return Neighbours(terms, np.zeros((len(terms), 0), np.int32), np.zeros((len(terms), 0), np.float16))
    model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
    return Neighbours(terms, *_nearest(model.wv.get_normed_vectors(), size))


def _nearest(vectors: NDArray[np.float32], size: int) -> tuple[NDArray[np.int32], NDArray[np.float16]]:
    """Return the rows of each unit vector's `size` nearest neighbours, nearest first, and their cosines."""
    nearest, cosines = np.zeros((len(vectors), size), np.int32), np.zeros((len(vectors), size), np.float16)
    for start in range(0, len(vectors), _BLOCK_TERMS):
        block = slice(start, start + _BLOCK_TERMS)
        similar = vectors[block] @ vectors.T
        np.fill_diagonal(similar[:, start:], _BELOW_ANY_COSINE)  # a term is not its own neighbour
        best = np.argpartition(similar, -size)[:, -size:]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(similar, best, 1)), 1)
        nearest[block], cosines[block] = best, np.take_along_axis(similar, best, 1)
    return nearest, cosines
