"""Features of what touches a candidate: signs and punctuation, and the words on each side."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from namedrop.catalog.boundaries import sign_after, sign_before
from namedrop.catalog.candidate import Candidate
from namedrop.text.fold import fold
from namedrop.text.hashtags import hashtag_words
from namedrop.text.tokens import Tokens, is_handle, is_hashtag
from namedrop.text.usage import UNKNOWN, usage

_REACH = 12
_OPENING_MARK = re.compile(r"""["“„«‘'*_\[「『《]\Z""")
_CLOSING_MARK = re.compile(r"""[.,!?]?(?:["”“»*_\]」』》]|['’](?!\w))""")
_SENTENCE_START = re.compile(r"""(?:\A|[.!?…\n]|(?<=\S)[:;] | [-–—|] |@\w+ )[\W_]*\Z""")
_ITEM_START = re.compile(r"(?:\A|[\n,;/•]| [-–—] |\d[.)] )[\W_]*\Z")
_ITEM_END = re.compile(r"[ .!*_\"”]*(?:\Z|[\n,;/•(]|[-–—] )")
_POSSESSIVE = re.compile(r"['’]s\b")
_CREDIT = re.compile(r"\W{0,3} (?:by|von|par|por) [^\W\d_]")
_YEAR = re.compile(r"\W{0,2} ?[(\[](?:19|20)\d\d\b")
_NUMBER = re.compile(r" ?(?:v?\d|[IVX]{2,3}\b)")
_JOINED_AFTER = re.compile(r"[-.]\w")
_JOINED_BEFORE = re.compile(r"\w[-.]\Z")
_FORUM = re.compile(r"\b[ru]/\Z")
_BETWEEN_WORDS = ("", " ", "-", " #")
_SAME_START = 4


class Marks(NamedTuple):
    """The signs and punctuation around a candidate."""

    is_cashtag: float
    is_hashtag: float
    is_handle: float
    has_own_sign: float
    is_before_plus: float
    is_quoted: float
    is_list_item: float
    is_possessive: float
    is_before_credit: float
    is_before_year: float
    is_before_number: float
    is_joined_before: float
    is_joined_after: float
    is_forum: float


class Neighbour(NamedTuple):
    """The word that touches one side of a candidate, with no punctuation between them."""

    is_there: float = 0
    is_in_hashtag: float = 0
    is_number: float = 0
    is_capitalized: float = 0
    zipf: float = 0
    name_share: float = 0
    bearers: float = 0
    likeness_to_name: float = 0
    """How much it starts like another word of the entry's name, as "Bernie" does for Bernard Sanders."""
    phrase_zipf_gap: float = 0
    """How nearly the two together are as frequent as the candidate alone."""
    phrase_name_share: float = 0


_NO_NEIGHBOUR = Neighbour()


def opens_sentence(text: str, start: int) -> bool:
    """Tell whether a capital at this place could be there only to start a sentence."""
    return _SENTENCE_START.search(text, max(start - 2 * _REACH, 0), start) is not None


def marks_of(tokens: Tokens, candidate: Candidate) -> Marks:
    """Describe the signs and punctuation around a candidate."""
    text, start, end = tokens.text, candidate.start, candidate.end
    word, near = tokens.words[candidate.first], max(start - _REACH, 0)
    return Marks(
        sign_before(text, start) == "$",
        is_hashtag(word),
        is_handle(word),
        text[start] == "." or text[end - 1] in "+#",
        sign_after(text, end) == "+",
        bool(_OPENING_MARK.search(text, max(start - 1, 0), start) and _CLOSING_MARK.match(text, end)),
        bool(_ITEM_END.match(text, end, end + _REACH) and _ITEM_START.search(text, near, start)),
        bool(_POSSESSIVE.match(text, end)),
        bool(_CREDIT.match(text, end)),
        bool(_YEAR.match(text, end)),
        bool(_NUMBER.match(text, end)),
        bool(_JOINED_BEFORE.search(text, max(start - 2, 0), start)),
        bool(_JOINED_AFTER.match(text, end)),
        bool(_FORUM.search(text, max(start - 2, 0), start)),
    )


def neighbours_of(tokens: Tokens, candidate: Candidate, name_words: Sequence[str]) -> tuple[Neighbour, Neighbour]:
    """Describe the words before and after a candidate, which show whether it is a part of a longer name."""
    text, words, bounds = tokens.text, tokens.words, tokens.bounds
    start, end, first, stop = candidate.start, candidate.end, candidate.first, candidate.stop
    key = candidate.key or fold(text[start:end])
    before = after = ""
    in_hashtag = stop - first == 1 and is_hashtag(words[first])
    if in_hashtag:
        before = "".join(hashtag_words(text[bounds[2 * first] + 1 : start])[-1:])
        after = "".join(hashtag_words(text[end : bounds[2 * stop - 1]])[:1])
    elif not is_handle(words[first]):
        left = first - 1 - (first > 1 and words[first - 1] == "-")
        right = stop + (stop < len(words) and words[stop] == "-")
        if left >= 0 and text[bounds[2 * left + 1] : start] in _BETWEEN_WORDS:
            before = words[left]
        if right < len(words) and text[end : bounds[2 * right]] in _BETWEEN_WORDS:
            after = words[right]
    others = [word for word in name_words if word not in key]
    return (
        _neighbour(before, key, fold(before) + key, others, in_hashtag),
        _neighbour(after, key, key + fold(after), others, in_hashtag),
    )


def _neighbour(word: str, key: str, phrase: str, others: Sequence[str], in_hashtag: bool) -> Neighbour:
    if not word[:1].isalnum():
        return _NO_NEIGHBOUR
    folded = fold(word)
    alone, together = usage(folded), usage(phrase)
    shared = max((Prefix.similarity(folded, other) for other in others), default=0)
    is_known = together is not UNKNOWN
    return Neighbour(
        True,
        in_hashtag,
        word.isdigit(),
        word[0].isupper() and word != "I",
        alone.zipf,
        1 - alone.lower_share,
        alone.log_bearers,
        min(shared, _SAME_START) / _SAME_START,
        max(3 + together.zipf - usage(key).zipf, 0) * is_known,
        (1 - together.lower_share) * is_known,
    )
