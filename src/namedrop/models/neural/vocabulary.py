"""Turn words into the ids that an encoder reads."""

import html
import re
import unicodedata
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

import regex
from tokenizers import Tokenizer

from namedrop.text.affixes import stems
from namedrop.text.tokens import UNSPACED, is_handle, is_hashtag, is_link

WINDOW = 64
"""The most words that the encoder reads at once."""

_MAX_PIECES = 7  # so that a window fits the 512 positions of a BERT
MAX_POSITIONS = WINDOW * _MAX_PIECES + 2
_MAX_LETTERS = 48
_MAX_CACHED = 100_000
_PIECE_SLOTS = 4
_HASHTAG_BREAK = regex.compile(r"_+|(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll})")
_UNSPACED_WORD = regex.compile(f"[{UNSPACED}]")
_FIRST_UNSPACED = "\u0e00"
_LONGEST_COMPOUND = 8
_STRETCHED = re.compile(r"(\D)\1{3,}")

CASINGS = ("lower", "title", "upper", "mixed", "none")
_ROLES = ("word", "hashtag", "handle", "link")
SHAPES = len(CASINGS) * len(_ROLES) * 2


def casing(text: str) -> int:
    """Return the position in `CASINGS` of how the text is capitalized."""
    if text.islower():
        return 0
    if text.istitle():
        return 1
    if text.isupper():
        return 2
    return 3 if text != text.lower() else 4


def _unstretched(word: str) -> str:
    return _STRETCHED.sub(r"\1\1\1", word) if _STRETCHED.search(word) else word


def hashtag_words(body: str) -> list[str]:
    """Split a hashtag, given without its sign, at its underscores and capitals."""
    return list(_HASHTAG_BREAK.split(body))


def spoken_form(word: str) -> str:
    """Return what the encoder is shown of a word: no handle or address, and a hashtag's own words."""
    if word.isascii() and word.isalnum():
        return _unstretched(word[:_MAX_LETTERS])
    if is_handle(word):
        return "@user"
    if is_link(word):
        return "http"
    if is_hashtag(word):
        return "#" + " ".join(hashtag_words(spoken_form(word[1:])))
    if word[0] == "&":
        return html.unescape(word)
    word = _unstretched(unicodedata.normalize("NFKC", word[:_MAX_LETTERS])).replace("’", "'")
    return word if word[0].isalnum() or word[0] in "'.!?" else word[0]


def lexicon_key(word: str) -> str:
    """Return the form under which the lexicon holds a word."""
    return spoken_form(word).removeprefix("#").replace(" ", "").lower()


class _Cache(dict[str, bytes]):
    """A dict that computes what it lacks. It is read with `map`, so that known words cost no Python call."""

    def __init__(self, compute: Callable[[str], bytes]) -> None:
        self._compute = compute

    def __missing__(self, word: str) -> bytes:
        if len(self) >= _MAX_CACHED:
            self.clear()
        value = self[word] = self._compute(word)
        return value


class PieceVocabulary:
    """One position for each word piece, as a pretrained encoder expects.

    Positions are packed as int32 bytes, `slots` ids to a position.
    """

    slots = 1

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        opening, closing = tokenizer.encode("").ids
        self._opening = array("i", [opening]).tobytes()
        self._closing = array("i", [closing]).tobytes()
        self._bare_space = tokenizer.token_to_id("▁")
        self._fallback = tokenizer.encode("*", add_special_tokens=False).ids[-1]
        self._cache = _Cache(self._positions)

    def pieces(self, form: str) -> list[int]:
        """Return the ids of a form's word pieces."""
        ids = self.tokenizer.encode(" " + form, add_special_tokens=False).ids
        return [piece for piece in ids if piece != self._bare_space] or [self._fallback]

    def _positions(self, word: str) -> bytes:
        form = spoken_form(word)
        if is_hashtag(word):
            form = "# " + form[1:]
        return array("i", self.pieces(form)[:_MAX_PIECES]).tobytes()

    def encode(self, words: Sequence[str]) -> bytes:
        """Return the positions of a window of words."""
        return self._opening + b"".join(map(self._cache.__getitem__, words)) + self._closing

    def heads(self, words: Sequence[str]) -> Sequence[int]:
        """Return the position that stands for each word: its first piece, after a hashtag's sign."""
        heads, position = [], 1
        for word in words:
            length = len(self._cache[word]) // 4
            heads.append(position + (length > 1 and is_hashtag(word)))
            position += length
        return heads


class WordVocabulary(PieceVocabulary):
    """One position for each word, which makes a post a third shorter than its pieces.

    A position holds the word's pieces and its shape, all rows of the piece table, and then its
    row in the lexicon. Only the shape depends on case. The table ends with a blank row and the
    shapes; the lexicon is sorted, and its row 0 is an unknown word.

    In a script without spaces, each character has a position. It takes the lexicon row of the
    compound that it is part of, and its shape says whether it starts that compound.
    """

    slots = _PIECE_SLOTS + 2

    def __init__(self, tokenizer: Tokenizer, lexicon: Sequence[str]) -> None:
        super().__init__(tokenizer)
        self.lexicon = lexicon
        self._split = tokenizer.model.tokenize
        self._has_compounds = bool(lexicon) and lexicon[-1] >= _FIRST_UNSPACED
        self.blank = tokenizer.get_vocab_size()
        self._opening += array("i", [self.blank] * _PIECE_SLOTS + [0]).tobytes()
        self._closing = b""
        self._stand_ins = {
            role: self._pack(self.pieces(form), role, "", 0) for role, form in (("handle", "@"), ("link", "http"))
        }

    def pieces(self, form: str) -> list[int]:
        """Return the ids of a form's word pieces."""
        # Its tokenizer is a bare Unigram model, and asking that directly takes a fifth of the time.
        found = self._split("▁" + form.replace(" ", "▁"))
        return [number for piece in found if (number := piece.id) != self._bare_space] or [self._fallback]

    def _pack(self, pieces: list[int], role: str, body: str, row: int) -> bytes:
        if len(pieces) > _PIECE_SLOTS:
            pieces = [*pieces[: _PIECE_SLOTS - 1], pieces[-1]]
        has_digit = not body.isalpha() and any(map(str.isdigit, body))
        shape = (_ROLES.index(role) * len(CASINGS) + casing(body)) * 2 + has_digit
        blanks = [self.blank] * (_PIECE_SLOTS - len(pieces))
        return array("i", [*pieces, *blanks, self.blank + 1 + shape, row]).tobytes()

    def shortest_pieces(self, form: str) -> list[int]:
        """Return the pieces of the word in whichever case the tokenizer knows best."""
        pieces = self.pieces(form.lower())
        if len(pieces) > 1:
            capitalized = self.pieces(form.title())
            if len(capitalized) < len(pieces):
                return capitalized
        return pieces

    def _positions(self, word: str) -> bytes:
        if is_handle(word):
            return self._stand_ins["handle"]
        if is_link(word):
            return self._stand_ins["link"]
        role, form = "word", spoken_form(word)
        body = form
        if is_hashtag(word):
            role, form = "hashtag", form[1:]
            body = form.replace(" ", "")
        return self._pack(self.shortest_pieces(form), role, body, self._row(body.lower()))

    def _row(self, key: str) -> int:
        """Return the row of a word or, failing that, of its stem."""
        for form in [key] if key.isascii() else [key, *stems(key)]:
            row, word = self._search(form)
            if word == form:
                return row
        return 0

    def _search(self, start: str) -> tuple[int, str]:
        """Return the first row and word from `start` on. A dict would take longer to build than it saves."""
        index = bisect_left(self.lexicon, start)
        return index + 1, self.lexicon[index] if index < len(self.lexicon) else ""

    def encode(self, words: Sequence[str]) -> bytes:
        """Return the positions of a window of words."""
        encoded = super().encode(words)
        if not self._has_compounds or (text := "".join(words)).isascii() or not _UNSPACED_WORD.search(text):
            return encoded
        positions = array("i", encoded)
        for first, stop, row in self._compounds(words):
            for word in range(first, stop):
                end = (word + 2) * self.slots  # the opening position comes first
                positions[end - 2] = self.blank + 1 + 2 * CASINGS.index("title" if word == first else "lower")
                positions[end - 1] = row
        return positions.tobytes()

    def _compounds(self, words: Sequence[str]) -> Iterator[tuple[int, int, int]]:
        """Yield the `(first, stop, row)` of the longest runs of unspaced characters that the lexicon knows."""
        first = 0
        while first < len(words):
            longest = None
            last = min(first + _LONGEST_COMPOUND, len(words)) if _UNSPACED_WORD.match(words[first]) else first
            for stop in range(first + 2, last + 1):
                row, word = self._search(run := "".join(words[first:stop]))
                if not word.startswith(run):
                    break
                if word == run:
                    longest = first, stop, row
            if longest:
                yield longest
            first = longest[1] if longest else first + 1

    def heads(self, words: Sequence[str]) -> Sequence[int]:
        """Return the position that stands for each word: its first piece, after a hashtag's sign."""
        return range(1, len(words) + 1)
