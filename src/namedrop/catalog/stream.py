"""Many posts as one run of folded letters, with the places where a name may start and end."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from namedrop.catalog.hashing import Indices, Letters, code_points, expand, where
from namedrop.text.fold import fold_character
from namedrop.text.tokens import UNSPACED

# What a character is to the words around it.
_UNSEEN, _GAP, _LETTER, _ALONE, _MARK, _SILENT, _HASH, _AFFIXED = range(8)

_ALONE_LETTER = regex.compile(rf"[{UNSPACED}&＆]")
_AFFIXED_LETTER = regex.compile(r"[\p{Hangul}\p{Arabic}\p{Hebrew}]")  # particles join their word
_COMBINING = regex.compile(r"\p{M}")
_NO_NAME_HERE = re.compile(r"://[!-~]*|&(?:lt|gt|quot|apos|#39);|(?<=&)amp;")
_MAX_FOLDED = 4
_MAX_SOFT_LETTERS = 60
_BLOCK = 8192

_LOWER, _UPPER = -1, 1


def _flags(numbers: Iterable[int]) -> NDArray[np.bool_]:
    """Return a table that is true at these numbers. Its last place is false, and serves for all greater ones."""
    chosen = list(numbers)
    return np.isin(np.arange(max(*chosen, _AFFIXED) + 2), chosen)


_OPENS_TITLE = _flags(map(ord, '"“„«‘*[$@「『'))
_ENDS_SENTENCE = _flags(map(ord, ".!?"))
_ENDS_WORD = _flags((_GAP, _HASH))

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
    _cases[code] = {"Lu": _UPPER, "Ll": _LOWER}.get(unicodedata.category(character), 0)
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


def _previous(values: NDArray[Any]) -> NDArray[Any]:
    """Return, for each value, the one before it. The first stands for itself."""
    return np.concatenate((values[:1], values[:-1]))


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])


class _Sounded(NamedTuple):
    """A row for each character of a text that gives folded letters."""

    origins: Indices
    """Where it is in the text."""
    next_origins: Indices
    """Where the next character that is not silent is, so that a letter includes the accents after it."""
    codes: Indices
    classes: NDArray[np.uint8]
    previous_codes: Indices
    previous_classes: NDArray[np.uint8]


def _sounded(codes: Indices) -> _Sounded:
    """Describe the letters of a text that has a line break before and after it."""
    classes = _classes[codes]
    if not classes.all():
        for code in np.unique(codes[classes == _UNSEEN]).tolist():
            _learn(code)
        classes = _classes[codes]
    kept = where(classes != _SILENT)
    codes, classes = codes[kept], classes[kept]
    own = where(_sizes[codes])
    previous = own - 1
    return _Sounded(kept[own], kept[own + 1], codes[own], classes[own], codes[previous], classes[previous])


def _opens_word(classes: NDArray[np.uint8], previous: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Tell which letters start a word."""
    opens: NDArray[np.bool_] = _ENDS_WORD[previous]
    is_alone = classes == _ALONE
    if is_alone.any():
        # A letter after a mark continues its word unless the mark sat on an unspaced letter.
        is_mark = classes == _MARK
        bases = np.maximum.accumulate(np.where(is_mark & (previous != _GAP), 0, np.arange(len(classes))))
        opens |= ~is_mark & (is_alone | _previous(is_alone[bases]))
    return opens


class Stream:
    """A batch of posts, cut into units. A unit is a word, or one letter where a name may start inside a word.

    Such words are called soft: hashtags, and words of scripts whose particles join a name.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        text = _NO_NAME_HERE.sub(_blanked, "\n".join(["", *texts, ""]))
        self._codes = code_points(text).astype(np.intp)
        origins, next_origins, codes, classes, previous_codes, previous_classes = _sounded(self._codes)
        opens = _opens_word(classes, previous_classes)
        word_firsts, words, cases = where(opens), opens.cumsum() - 1, _cases[codes]
        word_sizes = np.bincount(words)
        is_hashtag = previous_classes[word_firsts] == _HASH
        is_affixed = classes == _AFFIXED
        is_soft = is_hashtag | is_affixed[word_firsts] | is_affixed[word_firsts + word_sizes - 1]
        is_soft = (is_soft & (word_sizes <= _MAX_SOFT_LETTERS))[words]
        firsts = word_firsts
        if is_soft.any():
            # In "#NikeRunning" the capitals mark the words, so no name starts between two small letters.
            is_marked = np.bincount(words, (cases == _UPPER) & ~opens) > 0
            is_joined = is_marked[words] & (cases == _LOWER) & (_previous(cases) == _LOWER)
            firsts = where(opens | (is_soft & (classes != _MARK) & ~is_joined))

        sizes = _sizes[codes].astype(np.intp)
        owners, slots = expand(np.zeros_like(sizes), sizes)
        letters = _folded[codes[owners], slots]
        self.folded = letters.tobytes().decode("utf-32-le")
        self.letters = Letters(letters)
        self.bounds: Indices = np.concatenate(((sizes.cumsum() - sizes)[firsts], [len(letters)]))
        """Unit `u` is `folded[bounds[u] : bounds[u + 1]]`."""
        self.words: Indices = words[firsts]
        self.opens_word = np.concatenate((opens[firsts], [True]))
        self.in_hashtag = is_hashtag[self.words]
        stands_out = (cases != _LOWER) | is_soft | _OPENS_TITLE.take(previous_codes, mode="clip")
        self.standouts: Indices = np.concatenate(([0], stands_out[firsts].cumsum()))
        """Before each unit, how many stand out: by a capital or no case, in a hashtag, or after a quote or a sign."""

        self._origins = origins[firsts]
        post_starts = np.fromiter(accumulate((len(text) + 1 for text in texts), initial=1), np.intp, len(texts) + 1)
        self.posts: Indices = post_starts.searchsorted(self._origins, "right") - 1
        offsets, lasts = post_starts[self.posts], np.concatenate((firsts, [len(codes)]))[1:] - 1
        self.starts: Indices = self._origins - offsets
        self.ends: Indices = next_origins[lasts] - offsets
        self._post_stops = self.posts.searchsorted(self.posts, "right")

    def opens_sentence(self, units: Indices) -> NDArray[np.bool_]:
        """Tell which units come first in a post or a line, or after a full stop and a space."""
        origins = self._origins[units]
        previous, earlier = self._codes[origins - 1], self._codes.take(origins - 2, mode="wrap")
        follows_stop = (previous == ord(" ")) & _ENDS_SENTENCE.take(earlier, mode="clip")
        opens: NDArray[np.bool_] = follows_stop | (previous == ord("\n"))
        return opens

    def stretches(self, longest: int) -> Iterator[tuple[Indices, Indices]]:
        """Yield, in blocks, every `(first, stop)` run of units within a post, up to `longest` letters."""
        stops = np.minimum(self.bounds.searchsorted(self.bounds[:-1] + longest, "right") - 1, self._post_stops)
        for block in range(0, len(stops), _BLOCK):
            firsts = np.arange(block, min(block + _BLOCK, len(stops)))
            owners, block_stops = expand(firsts + 1, stops[firsts] - firsts)
            yield owners + block, block_stops
