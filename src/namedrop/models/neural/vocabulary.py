"""Turn words into the ids that an encoder reads."""

import html
import re
import unicodedata
from array import array
from collections.abc import Callable, Sequence

import regex
from tokenizers import Tokenizer

from namedrop.text.tokens import is_handle, is_hashtag, is_link

WINDOW = 64
"""The most words that the encoder reads at once."""

_MAX_PIECES = 7  # so that a window fits the 512 positions of a BERT
MAX_POSITIONS = WINDOW * _MAX_PIECES + 2
_MAX_LETTERS = 48
_MAX_CACHED = 100_000
_PIECE_SLOTS = 4
_HASHTAG_BREAK = regex.compile(r"_+|(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll})")
_STRETCHED = re.compile(r"(\D)\1{3,}")

CASINGS = ("lower", "title", "upper", "mixed", "none")
_ROLES = ("word", "hashtag", "handle", "link")
SHAPES = len(CASINGS) * len(_ROLES) * 2


def casing(text: str) -> int:
    """The position in `CASINGS` of how the text is capitalized."""
    if text.islower():
        return 0
    if text.istitle():
        return 1
    if text.isupper():
        return 2
    return 3 if text != text.lower() else 4


def _unstretched(word: str) -> str:
    return _STRETCHED.sub(r"\1\1\1", word) if _STRETCHED.search(word) else word


def spoken_form(word: str) -> str:
    """What the encoder is shown of a word: no handle or address, and a hashtag's own words."""
    if word.isascii() and word.isalnum():
        return _unstretched(word[:_MAX_LETTERS])
    if is_handle(word):
        return "@user"
    if is_link(word):
        return "http"
    if is_hashtag(word):
        return "#" + " ".join(_HASHTAG_BREAK.split(spoken_form(word[1:])))
    if word[0] == "&":
        return html.unescape(word)
    word = _unstretched(unicodedata.normalize("NFKC", word[:_MAX_LETTERS])).replace("’", "'")
    return word if word[0].isalnum() or word[0] in "'.!?" else word[0]


def lexicon_key(word: str) -> str:
    return spoken_form(word).removeprefix("#").replace(" ", "").lower()


class _Cache(dict[str, bytes]):
    """Looked up with `map`, so that known words cost no Python call."""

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
        ids = self.tokenizer.encode(" " + form, add_special_tokens=False).ids
        return [piece for piece in ids if piece != self._bare_space] or [self._fallback]

    def _positions(self, word: str) -> bytes:
        form = spoken_form(word)
        if is_hashtag(word):
            form = "# " + form[1:]
        return array("i", self.pieces(form)[:_MAX_PIECES]).tobytes()

    def encode(self, words: Sequence[str]) -> bytes:
        """The positions of a window of words."""
        return self._opening + b"".join(map(self._cache.__getitem__, words)) + self._closing

    def heads(self, words: Sequence[str]) -> Sequence[int]:
        """The position that stands for each word: its first piece, past a hashtag's sign."""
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
    shapes; lexicon row 0 is an unknown word.
    """

    slots = _PIECE_SLOTS + 2

    def __init__(self, tokenizer: Tokenizer, lexicon: Sequence[str]) -> None:
        super().__init__(tokenizer)
        self.lexicon = lexicon
        self._split = tokenizer.model.tokenize
        self._rows = dict(zip(lexicon, range(1, len(lexicon) + 1), strict=True))
        self.blank = tokenizer.get_vocab_size()
        self._opening += array("i", [self.blank] * _PIECE_SLOTS + [0]).tobytes()
        self._closing = b""
        self._stand_ins = {
            role: self._pack(self.pieces(form), role, "", 0) for role, form in (("handle", "@"), ("link", "http"))
        }

    def pieces(self, form: str) -> list[int]:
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
        """Pieces in whichever case the tokenizer knows the word best."""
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
        return self._pack(self.shortest_pieces(form), role, body, self._rows.get(body.lower(), 0))

    def heads(self, words: Sequence[str]) -> Sequence[int]:
        return range(1, len(words) + 1)
