"""Add words of every language to the lexicon: the table of what the large network knows of single words.

A small encoder cannot learn from a few posts that "Tottenham" is a club, or that "ljubav" is no name.
A look-up costs it almost nothing.
"""

import random
from collections.abc import Sequence

import numpy as np
import regex
from tqdm import tqdm

from namedrop.models.base import Query
from namedrop.models.neural.model import NeuralModel
from namedrop.models.neural.vocabulary import lexicon_key
from namedrop.text.tokens import UNSPACED, Tokens
from namedrop.training.neural.samples import Floats
from recipe.word_counts import Shares

# A language's part of the new words. Scripts without capitals lean on the lexicon most.
_PARTS = {
    "en": 0, "es": 0, "hi-en": 0, "ar": 5, "ko": 4, "pt": 3, "ru": 3, "ja": 3, "zh": 3, "he": 2, "fa": 2, "hi": 2,
    "tr": 2, "de": 1.5, "fr": 1.5, "it": 1.5, "pl": 1.5, "uk": 1.5, "el": 1.5,
}  # fmt: skip
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_ENGLISH_FLAG, _OTHER_FREQUENCY, _READING = -1, 2, slice(3, -1)
"""The columns of a row. Column 0 says that the word is known, and column 1 is its frequency in English."""
_ANCHOR_SHARE = 0.04
_RIDGE = 30.0
_BLOCK = 2000


def choose_words(shares: Shares, known: Sequence[str], count: int) -> list[str]:
    """Return the `count` most frequent words that are not yet known, with each language taking its part."""
    old, ranks = set(known), dict[str, float]()
    for language, words in shares.items():
        if part := _PARTS.get(language, 1):
            frequent = sorted(words, key=words.__getitem__, reverse=True)
            new = (word for word in frequent if word not in old and _is_key(word))
            for rank, word in enumerate(new):
                ranks[word] = min(ranks.get(word, np.inf), rank / part)
    return sorted(ranks, key=ranks.__getitem__)[:count]


def _is_key(word: str) -> bool:
    return bool(_WORD.fullmatch(word)) and (bool(_UNSPACED.match(word)) or lexicon_key(word) == word)


def extend_lexicon(
    words: Sequence[str], rows: Floats, added: Sequence[str], shares: Shares, large: NeuralModel
) -> tuple[list[str], Floats]:
    """Return the sorted words and their rows.

    A new word's row is a linear map of the large network's state, fitted on English words that have a row. The
    states are alike across languages, so a word gets much the same row as its translation.
    """
    english = np.flatnonzero(rows[:, _ENGLISH_FLAG] > 0.5).tolist()
    anchors = random.Random(0).sample(english, max(int(_ANCHOR_SHARE * len(added)), 100))
    states = _read_alone(large, [words[number] for number in anchors])
    gram = states.T @ states + _RIDGE * np.eye(states.shape[1])
    projection = np.linalg.solve(gram, states.T @ rows[anchors, _READING])

    new = np.zeros((len(added), rows.shape[1]), np.float32)
    new[:, :3] = (1, _as_column(0), _as_column(0))
    for start in tqdm(range(0, len(added), _BLOCK), "reading words", unit="block"):
        new[start : start + _BLOCK, _READING] = _read_alone(large, added[start : start + _BLOCK]) @ projection
    words, rows = [*words, *added], np.vstack([rows, new.clip(-4, 4)])
    others = [own for language, own in shares.items() if language not in ("en", "hi-en")]
    frequencies = [_as_column(max(own.get(word, 0) for own in others)) for word in words]
    rows[:, _OTHER_FREQUENCY] = np.maximum(rows[:, _OTHER_FREQUENCY], frequencies)
    order = sorted(range(len(words)), key=words.__getitem__)
    return [words[number] for number in order], rows[order]


def _as_column(share: float) -> float:
    """Scale a word's share of the text, by way of the Zipf scale, to about -1 to 3."""
    return float(np.log10(max(share * 1e9, 1)) / 2 - 1)


def _read_alone(model: NeuralModel, words: Sequence[str]) -> Floats:
    """Read each word as a post of its own, in the case that the tokenizer knows best."""
    pieces = model.vocabulary.pieces
    queries, capitalized = [], []
    for word in words:
        capitalized.append(len(pieces(word.title())) < len(pieces(word)))
        queries.append(Query(Tokens.from_words([word.title() if capitalized[-1] else word])))
    probabilities, _, states = model.run(queries, states=True)
    assert states is not None
    flags = np.array([np.ones(len(words)), capitalized], np.float32).T
    return np.hstack([states, np.log(probabilities + 1e-3), 10 * flags])
