"""The words of an organization's name that say only what sort of thing it is."""

import re

from namedrop.catalog.keys import SMALL_WORDS
from namedrop.text.common import EVERYDAY, rank
from namedrop.text.fold import fold

_COMMONEST_WORDS = EVERYDAY // 8
_LEGAL_FORMS = frozenset(
    "inc incorporated ltd limited llc lp plc corp corporation co company gmbh ag se sa sas spa nv bv ab oyj asa kgaa "
    "sab fc cf afc sc sk jk пао оао зао ао ооо".split()
)
_LEADING_FORMS = frozenset("fc afc cf sc ssc sv cd pt пао оао зао ао ооо фк".split())
_SHARES = re.compile(
    r"\s+(?:\(The\)\s+)?(?:New\s+)?(?:(?:Class|Series)\s[A-C]\s+)?(?:Subordinate\sVoting\s)?"
    r"(?:(?:Common|Capital|Ordinary|Voting)\s(?:Stock|Shares?|Units)|American\sDeposit[ao]ry|ADS\b|ADR\b|Class\s[A-C]$).*",
    re.IGNORECASE,
)

DESCRIPTORS = _LEGAL_FORMS | frozenset(
    """air lines airlines airline airways aviation technologies technology tech systems software labs laboratories
    holdings holding group international global worldwide enterprises industries brands companies partners motors motor
    automotive electronics electric energy petroleum oil pharmaceuticals pharma therapeutics communications wireless
    telecom networks network media entertainment interactive studios pictures games platforms solutions services
    financial capital bank bancorp insurance markets stores store shops wholesale restaurants restaurant grill foods
    coffee pizza donuts beverage athletica cosmetics beauty apparel computer computers semiconductor resorts hotels
    cruise com net org io js protocol token coin finance football club calcio futbol team esports gaming university
    party city state republic banco banque grupo groupe банк""".split()
)


def without_legal_form(name: str) -> str:
    """Return a name without "Inc.", "F.C." or "Common Stock", unless what is left is one of the commonest words."""
    chunks = (_SHARES.sub("", name) if name.count(" ") > 1 else name).split()
    while len(chunks) > 1 and fold(chunks[-1]) in _LEGAL_FORMS:
        chunks = chunks[: -2 if len(chunks) > 2 and fold(chunks[-2]) == "and" else -1]
    if len(chunks) > 1 and fold(chunks[0]) in _LEADING_FORMS:
        chunks = chunks[1:]
    if len(chunks) > name.count(" ") or not chunks:
        return name
    rest = " ".join(chunks).rstrip(",")
    return rest if len(key := fold(rest)) > 1 and rank(key) > _COMMONEST_WORDS else name


def without_descriptors(words: list[str]) -> list[str]:
    """Return folded words without those at the end that name a trade, or none if there are no such words."""
    stop = len(words)
    while stop and (words[stop - 1] in DESCRIPTORS or (stop < len(words) and words[stop - 1] in SMALL_WORDS)):
        stop -= 1
    return words[:stop] if stop < len(words) and sum(map(len, words[:stop])) > 2 else []
