"""The endings that a plural or a grammatical case puts on a name, each with the ending that it replaces."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedrop.catalog.hashing import Hashes, hash_texts
from namedrop.text.fold import fold

_PLURALS = {"": "s es", "y": "ies"}
_FINNISH_CASES = "n ssa sta lla lta lle ksi"
_CASES = (
    # Russian and Ukrainian
    {
        "": "а у е ы и я ю і ом ем ым ов ам ах ами ові",
        "а": "у е ы и і ой ей ою",
        "я": "и ю е і ей єю",
        "ь": "и я ю е і ем ью",
        "й": "я ю е ем",
        "ий": "ого ому ом им",
        "ый": "ого ому ом ым",
        "ая": "ой ую",
        "о": "а у е і ом",
    },
    # Polish, Czech and their neighbours
    {
        "": "a u e i y m em ie iu ia om ze owi ovi ach ego emu eho",
        "a": "e i y u ie ou om ii",
        "ia": "i",
        "o": "a u e em ie",
        "e": "ach ich ami",
        "y": "ach ech ami",
        "ek": "ka ku kiem",
        "k": "kiem",
        "ka": "ce",
        "ga": "dze",
        "ha": "ze",
        "ra": "rze",
        "ta": "cie",
        "t": "cie",
        "d": "dzie",
    },
    # Finnish
    {"": f"{_FINNISH_CASES} na an en on un in ia iin seen " + " ".join("i" + case for case in _FINNISH_CASES.split())},
    {
        base: " ".join(stem + case for case in _FINNISH_CASES.split())
        for base, stem in (("nki", "ngi"), ("ku", "u"), ("i", "e"), ("e", "ee"), ("nen", "se"), ("tta", "ta"))
    },
    # Turkish, typed without its apostrophe
    {"": "a e i u da de ta te dan den tan ten ya ye yi yu in un nin nun la le yla yle daki deki"},
)


class Endings(NamedTuple):
    """A row for each pair of a written ending and the name's own, in the order of `written_hashes`."""

    written_hashes: Hashes
    base_hashes: Hashes
    are_plural: NDArray[np.bool_]


def _endings() -> Endings:
    is_plural = {
        (fold(written), fold(base)): table is _PLURALS
        for table in (*_CASES, _PLURALS)
        for base, endings in table.items()
        for written in endings.split()
    }
    written, bases = map(list, zip(*is_plural, strict=True))
    order = (hashes := hash_texts(written)).argsort()
    return Endings(hashes[order], hash_texts(bases)[order], np.array([*is_plural.values()])[order])


ENDINGS = _endings()
LONGEST_ENDING = 6
