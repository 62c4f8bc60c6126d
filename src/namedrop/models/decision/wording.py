"""Features of a candidate's own words: how ordinary they are, their case, and how they come from the entry."""

from collections.abc import Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

from namedrop.catalog.candidate import Candidate, Form
from namedrop.catalog.companies import DESCRIPTORS
from namedrop.catalog.keys import SMALL_WORDS
from namedrop.catalog.profile import Profile
from namedrop.text.fold import fold, fold_words
from namedrop.text.usage import phrase_zipf, rarity, usage

_MOST_WORDS = 6
_GREATEST_RARITY = 24
_LEAST_PHRASE_ZIPF = -8
_CHANCE_ZIPF = 2


class Rarity(NamedTuple):
    """How unlikely the words are to be there by chance."""

    words: float
    log_letters: float
    rarity: float
    phrase_zipf: float
    distinctiveness: float
    """From 0 for a phrase that people use, to 1 for several words that could not be there by chance."""
    rarest_word_zipf: float
    least_lower_share: float
    mean_lower_share: float
    key_zipf: float
    key_lower_share: float
    key_lower_zipf: float
    written_lower_zipf: float
    key_bearers: float
    least_bearers: float
    has_digit: float
    is_number: float
    is_not_latin: float


class Casing(NamedTuple):
    """What the candidate's capitals say."""

    is_lower: float
    is_capitalized: float
    is_upper: float
    has_inner_capital: float
    is_as_listed: float
    is_listed_lower: float
    opens_sentence: float
    post_capital_share: float
    post_is_lower: float
    has_telling_capital: float


class Shortening(NamedTuple):
    """How much of the listed name the candidate leaves out."""

    name_words: float
    is_respaced: float
    log_entries: float
    starts_name: float
    ends_name: float
    dropped_rarity: float
    dropped_lower_share: float
    dropped_bearers: float
    dropped_only_descriptors: float
    name_zipf: float
    zipf_over_name: float


@lru_cache(maxsize=1 << 14)
def rarity_of(surface: str, key: str, listed: str, has_sign: bool) -> Rarity:
    """Describe how ordinary a spelling is. The listed spelling shows the words of a hashtag."""
    written = fold(surface)
    words = fold_words(listed or surface) or [written]
    if has_sign:  # $T and C++ are not the letters T and C
        key = written = words[0] = "$" + written
    uses, whole = [*map(usage, words)], usage(key)
    shares = [each.lower_share for each in uses]
    zipf = max(phrase_zipf(words), _LEAST_PHRASE_ZIPF)
    return Rarity(
        min(len(words), _MOST_WORDS),
        log(len(written) + 1),
        min(rarity(words), _GREATEST_RARITY),
        zipf,
        min(max((_CHANCE_ZIPF - zipf) / 4, 0), 1),
        min(each.zipf for each in uses),
        min(shares),
        sum(shares) / len(shares),
        whole.zipf,
        whole.lower_share,
        whole.lower_zipf,
        usage(written).lower_zipf,
        whole.log_bearers,
        min(each.log_bearers for each in uses),
        any(map(str.isdigit, written)),
        written.isdigit(),
        not written.isascii(),
    )


def casing_of(surface: str, listed: str, name: str, opens_sentence: bool, capital_share: float) -> Casing:
    """Describe a surface's capitals. `capital_share` is that of the post's other words."""
    chunks = surface.split()
    is_capitalized = chunks[0][0].isupper() and not chunks[-1][0].islower()
    is_upper = surface.isupper()
    return Casing(
        surface.islower(),
        is_capitalized and not is_upper,
        is_upper,
        not is_upper and any(chunk[1:] != chunk[1:].lower() for chunk in chunks),
        surface.replace(" ", "") in (listed or name).replace(" ", ""),
        (listed or name).islower(),
        opens_sentence,
        capital_share,
        capital_share == 0,
        (1 - capital_share) * (is_capitalized and (len(chunks) > 1 or not opens_sentence or is_upper)),
    )


def shortening_of(candidate: Candidate, surface: str, listed: str, profiles: Sequence[Profile]) -> Shortening:
    """Describe what a candidate leaves out of its entry's name."""
    words = profiles[0].words if profiles else []
    is_respaced = bool(listed) and len(fold_words(listed)) < len(fold_words(surface))
    dropped = [word for word in words if word not in candidate.key and word not in SMALL_WORDS]
    name = "".join(words)
    is_part = bool(dropped) and candidate.key in name
    uses = [*map(usage, dropped)] if is_part or candidate.form >= Form.MAIN else []
    name_zipf = usage(name).zipf
    return Shortening(
        min(len(words), _MOST_WORDS),
        is_respaced,
        log(max(len(candidate.rows), 1)),
        is_part and name.startswith(candidate.key),
        is_part and name.endswith(candidate.key),
        max((9 - each.zipf for each in uses), default=0),
        min((each.lower_share for each in uses), default=0.5),
        min((each.log_bearers for each in uses), default=0),
        bool(uses) and DESCRIPTORS.issuperset(dropped),
        name_zipf * bool(uses),
        (usage(candidate.key).zipf - name_zipf) * bool(uses),
    )
