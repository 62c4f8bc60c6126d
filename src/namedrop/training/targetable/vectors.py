"""Train word2vec, with phrases, and keep each term's nearest neighbours."""

from collections.abc import Iterable

import numpy as np

from namedrop.extras import needs_extra
from namedrop.models.targetable.hashtags import Lexicon
from namedrop.models.targetable.neighbours import JOINER, Neighbours
from namedrop.models.targetable.normalize import normalize
from namedrop.text.tokens import Tokens

NEAREST = 10

_MIN_COUNT = 5
_MAX_TERMS = 50_000
"""Every term is compared with every other."""
_BLOCK = 512


def train_neighbours(texts: Iterable[str], lexicon: Lexicon, seed: int = 0) -> Neighbours:
    """The texts are normalized as posts are. One worker trains, so that a seed gives one result."""
    with needs_extra("targetable"):
        from gensim.models import Phrases, Word2Vec

    shared: dict[str, str] = {}  # one copy of each word
    sentences = [
        [shared.setdefault(form, form) for word in normalize(Tokens(text), lexicon) if (form := word.form)]
        for text in texts
    ]
    phrases = Phrases(sentences, min_count=_MIN_COUNT, delimiter=JOINER).freeze()
    sentences = [phrases[sentence] for sentence in sentences]
    model = Word2Vec(min_count=_MIN_COUNT, max_final_vocab=_MAX_TERMS, epochs=15, workers=1, seed=seed)
    model.build_vocab(sentences)
    terms = model.wv.index_to_key
    size = max(min(NEAREST, len(terms) - 1), 0)
    nearest, cosines = np.zeros((len(terms), size), np.int32), np.zeros((len(terms), size), np.float16)
    if size:
        model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
        vectors = model.wv.get_normed_vectors()
        for start in range(0, len(terms), _BLOCK):
            similar = vectors[start : start + _BLOCK] @ vectors.T
            np.fill_diagonal(similar[:, start:], -2)
            best = np.argpartition(similar, -size)[:, -size:]
            best = np.take_along_axis(best, np.argsort(-np.take_along_axis(similar, best, 1)), 1)
            nearest[start : start + _BLOCK], cosines[start : start + _BLOCK] = (
                best,
                np.take_along_axis(similar, best, 1),
            )
    return Neighbours(terms, nearest, cosines)
