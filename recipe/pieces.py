"""Choose word pieces so that every language is cut about as finely as any other."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from tokenizers import Tokenizer

from namedrop.models.neural.vocabulary import WordVocabulary


def add_pieces(own: Tokenizer, whole: Tokenizer, shares: Mapping[str, Counter[str]], count: int) -> Tokenizer:
    """Return `own` with `count` more of the pieces of `whole`, at its end. Both are Unigram tokenizers."""
    vocabulary = WordVocabulary(whole, ())
    worth: dict[int, float] = defaultdict(float)
    for words in shares.values():
        total = _total(words.values())
        for word, share in words.items():
            # The root favours rare words, as most names are.
            for piece in vocabulary.shortest_pieces(word) if word else ():
                worth[piece] += share**0.5 / total
    pieces = json.loads(whole.to_str())["model"]["vocab"]
    config = json.loads(own.to_str())
    known = {piece for piece, _ in config["model"]["vocab"]}
    wanted = [pieces[number] for number in sorted(worth, key=worth.__getitem__, reverse=True)]
    config["model"]["vocab"] += [[piece, round(score, 3)] for piece, score in wanted if piece not in known][:count]
    return Tokenizer.from_str(json.dumps(config))


def _total(shares: Iterable[float]) -> float:
    return float(sum(share**0.5 for share in shares))
