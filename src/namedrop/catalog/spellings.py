"""The ways that people write an entry's name, as folded keys."""

import re
import unicodedata

from namedrop.catalog.candidate import Form
from namedrop.catalog.companies import without_descriptors, without_legal_form
from namedrop.catalog.entry import Entry
from namedrop.catalog.initials import add_initials
from namedrop.catalog.keys import SIGNS_AFTER, SIGNS_BEFORE, Keys, Sign
from namedrop.catalog.kinds import ANY_NAME, WORK_KINDS, nearest_kind
from namedrop.catalog.own_columns import handles, has_roles, tickers
from namedrop.catalog.short_forms import add_short_forms
from namedrop.catalog.title_parts import add_title_parts
from namedrop.text.fold import fold, fold_words
from namedrop.text.usage import usage

_TITLE_KINDS = frozenset((ANY_NAME, "product", *WORK_KINDS))
_BRACKETED_END = re.compile(r"\s[(\[][^()\[\]]*[)\]]\s*$")
_SIGNED = re.compile(r"(?P<before>[$@#]|\.(?=[^\W\d]))\w\S*|.*\w(?P<after>\+\+|\+|#)")
_SPOKEN_SIGNS = {
    Sign.DOT: ["dot{}"],
    Sign.PLUS: ["{}plus"],
    Sign.PLUS_PLUS: ["{}plusplus", "{}pp"],
    Sign.SHARP: ["{}sharp"],
}
_TWO_LETTERS = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "Å": "Aa", "Ø": "Oe"}
)
_WORD_ZIPF = 4.0
"""A ticker that is this frequent in lower case is an ordinary word there."""

_ARABIC_ARTICLE = "ال"


def spellings(entry: Entry) -> Keys:
    """Return the keys that any catalog matches an entry by."""
    keys = Keys()
    words = _add_listed(keys, entry.name, Form.FULL)
    for alias in entry.aliases:
        _add_listed(keys, alias, Form.ALIAS)
    if entry.meta and has_roles(entry):
        _add_handles_and_tickers(keys, entry)
    if len(words) < 2:
        return keys
    kind = nearest_kind(entry.type)
    name = core_name(entry.name, kind)
    if name != entry.name:
        words = _add_listed(keys, name, Form.MAIN)
    if kind in _TITLE_KINDS:
        add_title_parts(keys, name, words)
    if kind not in WORK_KINDS and kind != "person":
        keys.add(without_descriptors(words), Form.TRIMMED)
    add_initials(keys, words)
    return _without_cashtags(keys, entry)


def loose_spellings(entry: Entry, known: Keys) -> Keys:
    """Return the further keys that would flood a long list: surnames, nicknames, two initials and the like."""
    keys = Keys()
    for ticker in map(fold, tickers(entry)):
        if len(ticker) > 2 and not ticker.isdigit() and usage(ticker).lower_zipf < _WORD_ZIPF:
            keys.add_key(ticker, Form.TICKER)
    kind = nearest_kind(entry.type)
    name = core_name(entry.name, kind)
    for spelling in dict.fromkeys((name, _with_two_letters(name))):
        add_short_forms(keys, spelling, kind)
    keys = _without_cashtags(keys, entry)
    return Keys(
        {
            (key, sign): form
            for (key, sign), form in keys.items()
            if known.keys().isdisjoint([(key, sign), (key, Sign.NONE)])
        }
    )


def core_name(name: str, kind: str) -> str:
    """Return a name without a closing remark in brackets and, unless it is a title, without its legal form."""
    if name[-1] in ")]":
        name = _BRACKETED_END.sub("", name)
    return name if kind in WORK_KINDS else without_legal_form(name)


def _add_handles_and_tickers(keys: Keys, entry: Entry) -> None:
    for handle in handles(entry):
        keys.add_key(fold(handle), Form.ALIAS, Sign.AT)
    for ticker in map(fold, tickers(entry)):
        keys.add_key(ticker, Form.ALIAS, Sign.DOLLAR)
        if len(ticker) > 1 and not ticker.isdigit():
            keys.add_key(ticker, Form.TICKER, Sign.CAPITALS)


def _without_cashtags(keys: Keys, entry: Entry) -> Keys:
    """Drop the initials that an alias says need a $."""
    for alias in entry.aliases:
        if alias[0] == "$":
            for key in ((fold(alias), Sign.NONE), (fold(alias), Sign.CAPITALS)):
                if keys.get(key) == Form.INITIALS:
                    del keys[key]
    return keys


def _with_two_letters(spelling: str) -> str:
    """Write Köln as Koeln."""
    return unicodedata.normalize("NFC", spelling).translate(_TWO_LETTERS)


def _add_listed(keys: Keys, spelling: str, form: Form) -> list[str]:
    """Add a spelling with the sign that is a part of it. Return its words, or none if it needs a sign."""
    words = fold_words(spelling)
    may_have_sign = words and (spelling[0] in SIGNS_BEFORE or spelling[-1] in SIGNS_AFTER)
    if may_have_sign and (signed := _SIGNED.fullmatch(spelling)):
        sign = SIGNS_BEFORE.get(signed["before"]) or SIGNS_AFTER[signed["after"]]
        keys.add_key("".join(words), form, sign)
        for pattern in _SPOKEN_SIGNS.get(sign, ()):
            keys.add_key(pattern.format("".join(words)), form)
        return []
    keys.add(words, form)
    if not spelling.isascii():
        keys.add(fold_words(_with_two_letters(spelling)), form)
        # The prefix "li" swallows the first letter of the Arabic article.
        if words and words[0].startswith(_ARABIC_ARTICLE):
            keys.add_key("ل" + "".join(words)[1:], form)
    return words
