"""What the teachers know of single words, as a table that the student looks up.

A small encoder cannot learn from a few posts that "Tottenham" is a club. A look-up costs it almost nothing.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from tqdm import tqdm
from wordfreq import top_n_list, zipf_frequency

from namedrop.models.base import Query
from namedrop.models.neural.model import NeuralModel
from namedrop.models.neural.vocabulary import lexicon_key
from namedrop.text.tokens import Tokens, is_handle, is_link
from namedrop.training.neural.samples import Floats
from recipe.labelling import Compressor

_FREQUENT = {"en": 85_000, "es": 30_000, **dict.fromkeys(("pt", "fr", "de", "it"), 3_000)}
_LEAST_USES = 4
_STATE_WIDTH = 23


def choose_words(texts: Iterable[str]) -> list[str]:
    """Frequent words, and the others that posts or catalogs use several times."""
    uses: Counter[str] = Counter()
    for word, count in Counter(word for text in texts for word in set(Tokens(text).words)).items():
        if word[-1].isalnum() and not is_handle(word) and not is_link(word):
            uses[lexicon_key(word)] += count
    words = {word for word, count in uses.items() if count >= _LEAST_USES}
    words |= {word for language, count in _FREQUENT.items() for word in top_n_list(language, count)}
    return sorted(word for word in words if word.isalnum() and not word.isdigit() and max(word) < "\u0250")


def word_vectors(words: Sequence[str], english: NeuralModel, multilingual: NeuralModel) -> Floats:
    """For each word: its frequency in English and Spanish, and how a teacher reads it in lower case and capitalized."""
    frequencies = np.array([[zipf_frequency(word, "en"), zipf_frequency(word, "es")] for word in words], np.float32)
    is_english = frequencies[:, 0] >= frequencies[:, 1] - 0.7
    parts: list[Floats] = [np.ones((len(words), 1), np.float32), (frequencies / 2 - 1).astype(np.float32)]
    for case in (str.lower, str.title):
        types, states = np.zeros((len(words), 7), np.float32), np.zeros((len(words), _STATE_WIDTH), np.float32)
        for model, chosen in ((english, is_english), (multilingual, ~is_english)):
            types[chosen], own_states = _read_alone(model, [case(words[at]) for at in np.flatnonzero(chosen).tolist()])
            if model is english:  # the two teachers' states have nothing in common
                states[chosen] = own_states
        parts += [(types - types.mean(0)) / types.std(0), states]
    return np.hstack([*parts, is_english[:, None].astype(np.float32)]).clip(-4, 4)


def _read_alone(model: NeuralModel, words: list[str]) -> tuple[Floats, Floats]:
    """For each word as a post of its own, the log chance of each type and the compressed state."""
    types, states = [], []
    for start in tqdm(range(0, len(words), 5000), "reading words", unit="block"):
        queries = [Query(Tokens(word)) for word in words[start : start + 5000]]
        outputs = model.run(queries, states=True)
        assert outputs.states is not None
        firsts = np.cumsum([0, *(len(query.tokens.words) for query in queries[:-1])])
        chances = outputs.probabilities[firsts]
        types.append(np.log(np.hstack([chances[:, :1], chances[:, 1::2] + chances[:, 2::2]]) + 1e-3))
        states.append(outputs.states[firsts])
    stacked = np.concatenate(states)
    return np.concatenate(types), Compressor(stacked[::5], _STATE_WIDTH)(stacked)
