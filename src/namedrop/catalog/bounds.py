"""Which hits a catalog of a given size keeps. The longer a list, the more of its loose hits are there by chance."""

import numpy as np
from numpy.typing import NDArray

from namedrop.catalog.candidate import Change, Form
from namedrop.catalog.index import IS_WORK, SMALL_CATALOG, Index
from namedrop.catalog.search import Hits
from namedrop.catalog.stream import Stream

CHOSEN_LIST = 500
"""Nobody chooses more names than this one by one."""

# Zipf frequencies in lower case.
_COMMON = 4.5  # "heat"
_VERY_COMMON = 5.0  # "city"
_COMMONEST = 5.5  # "her"

_LONG_NAME = 10
_IS_INFLECTED = ~np.isin(list(Form), (Form.TICKER, Form.SEQUEL, Form.INITIALS, Form.NICKNAME, Form.INNER))


def are_wanted(hits: Hits, stream: Stream, index: Index, size: int) -> NDArray[np.bool_]:
    """Tell which of an index's hits are worth judging in a catalog of this size."""
    firsts, stops, keys, changes = hits
    rows, forms, zipfs = index.key_rows[keys], index.key_forms[keys], index.key_zipfs[keys]
    has_sign, is_loose = index.key_signs[keys] > 0, index.key_is_loose[keys]
    # NumPy is slow to compare with a member of an enum, so these use its value.
    is_inflected = (changes == Change.PLURAL.value) | (changes == Change.ENDING.value)
    letters = stream.bounds[stops] - stream.bounds[firsts]
    is_whole = stream.opens_word[firsts] & stream.opens_word[stops]
    is_plain = stream.standouts[stops] == stream.standouts[firsts]

    is_impossible = (~is_whole & (letters <= 2)) | (is_inflected & ~_IS_INFLECTED[forms])
    is_impossible |= has_sign & (changes != Change.NONE.value)
    is_unlikely = is_plain & (forms >= Form.TRIMMED.value) & (zipfs >= _VERY_COMMON)
    if size > CHOSEN_LIST:
        is_work = IS_WORK[index.kinds[rows]]
        is_impossible |= is_work & (is_inflected | is_loose)
        is_unlikely |= is_plain & ((zipfs >= _COMMON) | (changes == Change.ENDING.value))
        is_unlikely |= (zipfs >= _COMMONEST) & (stops - firsts == 1) & stream.opens_sentence(firsts)
        is_inside = is_work & ~stream.opens_word[firsts] & (letters < _LONG_NAME)
        is_unlikely |= ~is_whole & stream.in_hashtag[firsts] & (is_inside | (zipfs >= _COMMON))
    if size > SMALL_CATALOG:
        is_impossible |= is_loose
        is_unlikely |= is_plain & is_inflected
    wanted: NDArray[np.bool_] = ~is_impossible & (~is_unlikely | has_sign | index.conditional[rows])
    return wanted
