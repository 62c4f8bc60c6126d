"""Many posts as one run of folded letters, with the places where a name may start and end."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
import regex
from numpy.typing import NDArray

from namedrop.catalog.hashing import Indices, Letters, code_points, expand
from namedrop.text.fold import fold_character
from namedrop.text.tokens import UNSPACED

# What a character is to the words around it.
_UNSEEN, _GAP, _LETTER, _ALONE, _MARK, _SILENT, _HASH, _AFFIXED = range(8)

_ALONE_LETTER = regex.compile(rf"[{UNSPACED}&＆]")
_AFFIXED_LETTER = regex.compile(r"[\p{Hangul}\p{Arabic}\p{Hebrew}]")  # particles join their word
_COMBINING = regex.compile(r"\p{M}")
_NO_NAME_HERE = re.compile(r"://[!-~]*|&(?:lt|gt|quot|apos|#39);|(?<=&)amp;")
_SENTENCE_ENDS = [*map(ord, ".!?")]
_MAX_FOLDED = 4
_MAX_SOFT_LETTERS = 60
_BLOCK = 8192

_OPENS_TITLE = np.zeros(0x301F, np.bool_)
_OPENS_TITLE[[*map(ord, '"“„«‘*[$@「『')]] = True

_classes = np.zeros(0x110000, np.uint8)
_sizes = np.zeros(0x110000, np.uint8)
_cases = np.zeros(0x110000, np.int8)
_folded = np.zeros((0x110000, _MAX_FOLDED), np.uint32)


def _learn(code: int) -> None:
    """Fill the tables for a character. The class goes last, so another thread sees all or nothing."""
    character = chr(code)
    folded = fold_character(character)
    letters = folded.strip()[:_MAX_FOLDED]
    _folded[code, : len(letters)] = [ord(letter) for letter in letters]
    _sizes[code] = len(letters)
    _cases[code] = {"Lu": 1, "Ll": -1}.get(unicodedata.category(character), 0)
    if character in "#＃_":  # what follows may be a part of a hashtag
        _classes[code] = _HASH
    elif not letters:
        _classes[code] = _GAP if folded or "\ufe00" <= character <= "\ufe0f" else _SILENT
    elif _COMBINING.match(character):
        _classes[code] = _MARK
    elif _ALONE_LETTER.match(character):
        _classes[code] = _ALONE
    else:
        _classes[code] = _AFFIXED if _AFFIXED_LETTER.match(character) else _LETTER


def _previous(values: NDArray[np.integer]) -> NDArray[np.integer]:
    return np.concatenate([values[:1], values[:-1]])


class Stream:
    """A unit is a word, or one letter where a name may start inside a word (as in a hashtag)."""

    def __init__(self, texts: Sequence[str]) -> None:
        text = _NO_NAME_HERE.sub(lambda found: " " * len(found[0]), "\n".join(texts))
        codes = self._codes = code_points(text).astype(np.intp)
        classes = _classes[codes]
        if not classes.all():
            for code in np.unique(codes[classes == _UNSEEN]).tolist():
                _learn(code)
            classes = _classes[codes]
        kept = np.flatnonzero(classes != _SILENT)
        codes, classes = codes[kept], classes[kept]
        sounded = np.flatnonzero(_sizes[codes])
        origins = kept[sounded]
        here, before = classes[sounded], np.append(np.uint8(_GAP), classes)[sounded]
        signs_before = np.append(0, codes)[sounded]
        codes = codes[sounded]
        sizes = _sizes[codes].astype(np.intp)

        # A letter after a mark continues its word unless the mark sat on an unspaced letter.
        bases = here[np.maximum.accumulate(np.where((here == _MARK) & (before != _GAP), 0, np.arange(len(here))))]
        opens = (
            (before == _GAP) | (before == _HASH) | ((here != _MARK) & ((here == _ALONE) | (_previous(bases) == _ALONE)))
        )
        word_firsts = np.flatnonzero(opens)
        words = opens.cumsum() - 1
        word_sizes = np.bincount(words)
        is_soft = (before[word_firsts] == _HASH) | (here[word_firsts] == _AFFIXED)
        is_soft |= here[word_firsts + word_sizes - 1] == _AFFIXED
        is_soft &= word_sizes <= _MAX_SOFT_LETTERS
        # In "#NikeRunning" the capitals mark the words, so no name starts between two small letters.
        cases = _cases[codes]
        is_marked = np.bincount(words, (cases > 0) & ~opens) > 0
        is_joined = is_marked[words] & (cases + _previous(cases) == -2)
        firsts = np.flatnonzero(opens | (is_soft[words] & (here != _MARK) & ~is_joined))

        owners, slots = expand(np.zeros_like(sizes), sizes)
        letters = _folded[codes[owners], slots]
        self.folded = letters.tobytes().decode("utf-32-le")
        self.letters = Letters(letters)
        self.bounds: Indices = np.append((sizes.cumsum() - sizes)[firsts], len(letters))
        """Unit `u` is `folded[bounds[u] : bounds[u + 1]]`."""
        self.words: Indices = words[firsts]
        self.opens_word = np.append(opens[firsts], True)
        is_plain = (cases < 0) & ~(is_soft[words] | _OPENS_TITLE[np.minimum(signs_before, len(_OPENS_TITLE) - 1)])
        self.in_hashtag = (before[word_firsts] == _HASH)[self.words]
        self._origins = origins[firsts]
        self.standouts: Indices = np.append(0, (~is_plain[firsts]).cumsum())
        """Before each unit, how many stand out: by a capital or no case, in a hashtag, or after a quote or a sign."""

        post_starts = np.fromiter(accumulate((len(text) + 1 for text in texts), initial=0), np.intp, len(texts) + 1)
        self.posts: Indices = post_starts.searchsorted(origins[firsts], "right") - 1
        lasts = sounded[np.append(firsts[1:], len(here))[: len(firsts)] - 1]
        self.starts: Indices = origins[firsts] - post_starts[self.posts]
        # The end takes in the accents that follow the last letter.
        self.ends: Indices = np.append(kept, len(text))[lasts + 1] - post_starts[self.posts]
        self._post_stops = np.bincount(self.posts, minlength=1).cumsum()[self.posts]

    def opens_sentence(self, units: Indices) -> NDArray[np.bool_]:
        """Tell which units come first in a post or a line, or after a full stop and a space."""
        origins = self._origins[units]
        previous, earlier = self._codes[origins - 1], self._codes.take(origins - 2, mode="wrap")
        follows_stop = (previous == ord(" ")) & np.isin(earlier, _SENTENCE_ENDS) & (self.starts[units] > 1)
        opens: NDArray[np.bool_] = follows_stop | (self.starts[units] == 0) | (previous == ord("\n"))
        return opens

    def stretches(self, longest: int) -> Iterator[tuple[Indices, Indices]]:
        """In blocks, every `(first, stop)` run of units within a post, up to `longest` letters."""
        stops = np.minimum(self.bounds.searchsorted(self.bounds[:-1] + longest, "right") - 1, self._post_stops)
        for block in range(0, len(stops), _BLOCK):
            firsts = np.arange(block, min(block + _BLOCK, len(stops)))
            owners, block_stops = expand(firsts + 1, stops[firsts] - firsts)
            yield owners + block, block_stops
