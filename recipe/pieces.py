"""Choose word pieces so that every language is cut about as finely as any other."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable

import regex
from tokenizers import Tokenizer

from namedrop.models.neural.vocabulary import PieceVocabulary, WordVocabulary
from namedrop.text.tokens import Tokens
from recipe.word_counts import Shares

_SPECIAL_PIECES = 4
_LANGUAGE_WEIGHTS = {"en": 9, "es": 2, "ar": 2, "ko": 2, "pt": 1.5, "hi": 1.5}
_UNCOUNTED_SHARE = 0.04
"""So many of the large network's pieces go to the scripts in which no words were counted."""
_COUNTED_SCRIPT = regex.compile(
    r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]"
)
_MANY_CHARACTERS = regex.compile(r"[\p{Han}\p{Hangul}]")


def add_pieces(own: Tokenizer, whole: Tokenizer, shares: Shares, count: int) -> Tokenizer:
    """Return `own` with `count` more of the pieces of `whole`, at its end. Both are Unigram tokenizers."""
    pieces = json.loads(whole.to_str())["model"]["vocab"]
    config = json.loads(own.to_str())
    known = {piece for piece, _ in config["model"]["vocab"]}
    wanted = [pieces[number] for number in _by_worth(shares, WordVocabulary(whole, ()).shortest_pieces, {})]
    config["model"]["vocab"] += [[piece, round(score, 3)] for piece, score in wanted if piece not in known][:count]
    return Tokenizer.from_str(json.dumps(config))


def prune_tokenizer(whole: Tokenizer, shares: Shares, size: int) -> tuple[Tokenizer, list[int]]:
    """Return a Unigram tokenizer of about `size` pieces that keeps case, and their ids in `whole`.

    Every letter of an alphabet stays, so that every script can still be read.
    """
    config = json.loads(whole.to_str())
    pieces = config["model"]["vocab"]
    config["added_tokens"] = []
    config["normalizer"] = None  # words are normalized before they get here
    vocabulary = PieceVocabulary(Tokenizer.from_str(json.dumps(config)))

    def cased_pieces(word: str) -> list[int]:
        parts = [word] if word.isascii() else Tokens(word).words
        return [piece for part in parts for form in {part, part.title()} for piece in vocabulary.pieces(form)]

    kept = {number for number, (piece, _) in enumerate(pieces) if len(piece) == 1 and not _MANY_CHARACTERS.match(piece)}
    kept |= {*range(_SPECIAL_PIECES), *vocabulary.pieces("# @user http ... !!! ??? 's n't , . ( ) - : \" ! ? / & *")}
    uncounted = [number for number, (piece, _) in enumerate(pieces) if not _COUNTED_SCRIPT.search(piece)]
    kept.update(sorted(set(uncounted) - kept, key=lambda number: -pieces[number][1])[: int(_UNCOUNTED_SHARE * size)])
    wanted = [number for number in _by_worth(shares, cased_pieces, _LANGUAGE_WEIGHTS) if number not in kept]
    old_ids = sorted([*kept, *wanted[: max(size - len(kept), 0)]])
    config["model"]["vocab"] = [[pieces[number][0], round(pieces[number][1], 3)] for number in old_ids]
    return Tokenizer.from_str(json.dumps(config)), old_ids


def _by_worth(shares: Shares, pieces_of: Callable[[str], Iterable[int]], weights: dict[str, float]) -> list[int]:
    """Order the pieces by their use in all languages. The root of a share favours rare words, as most names are."""
    words: dict[str, float] = defaultdict(float)
    for language, own in shares.items():
        scale = weights.get(language, 1) / sum(share**0.5 for share in own.values())
        for word, share in own.items():
            words[word] += share**0.5 * scale
    worth: dict[int, float] = defaultdict(float)
    for word, weight in words.items():
        for piece in pieces_of(word) if word else ():
            worth[piece] += weight
    return sorted(worth, key=worth.__getitem__, reverse=True)
