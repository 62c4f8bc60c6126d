"""Countries by their names in every language of the Unicode CLDR, which Babel ships."""

import pickle
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from namedrop.catalog.keys import SMALL_WORDS
from namedrop.text.fold import fold, fold_words
from namedrop.text.usage import usage

_NOT_COUNTRIES = ("EU", "EZ", "QO", "UN", "XA", "XB", "ZZ")  # unions and placeholders that have such a code
_FEWEST_LETTERS = 4
_SCRIPT_CODE_LENGTH = 4
_OFFICIAL_VOTES = 3
"""The votes of a language that is official somewhere. Any other language has one."""

_WELL_KNOWN_ZIPF = 4.5


class Country(NamedTuple):
    """A country or territory."""

    code: str
    """ISO 3166-1 alpha-2."""
    name: str
    """In English."""


class _Tables(NamedTuple):
    english: dict[str, str]
    by_name: dict[str, str]
    by_initials: dict[str, str]


def country_named(key: str, *, in_capitals: bool) -> Country | None:
    """Return the country that a folded name means. Initials count only if they are written in capitals."""
    english, by_name, by_initials = _tables()
    code = (by_initials.get(key) if in_capitals else None) or by_name.get(_respelled(key))
    return Country(code, english[code]) if code else None


def _respelled(key: str) -> str:
    """Make c and k one letter, since languages that borrow a name differ in little else."""
    return key.replace("c", "k")


@cache
def _tables() -> _Tables:
    """Build the lookup tables. A name goes to the country that most languages use it for."""
    english = _names_in("en")
    by_name = {
        _respelled(key): code
        for key, codes in sorted(_votes(english).items())
        for code, count in codes.items()
        # One dialect calls the United Kingdom England, so a well-known word needs more than one vote.
        if 2 * count > codes.total() and (count >= _OFFICIAL_VOTES or usage(key).zipf < _WELL_KNOWN_ZIPF)
    }
    for word in (word for name in english.values() for word in fold_words(name)):
        by_name.pop(_respelled(word), None)  # "Island" is Iceland in German, but more often an English word
    for code, name in english.items():
        by_name |= {_respelled(fold(part)): code for part in name.split("(")}
    return _Tables(english, by_name, _initials(english))


def _votes(english: dict[str, str]) -> dict[str, Counter[str]]:
    """Count, for each folded name, the languages that use it for each country."""
    from babel.core import get_global
    from babel.localedata import locale_identifiers

    spoken = get_global("territory_languages").values()
    official = {language for each in spoken for language in each if each[language]["official_status"] == "official"}
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for language in locale_identifiers():
        if all(len(part) == _SCRIPT_CODE_LENGTH for part in language.split("_")[1:]):  # a script, but no region
            for code, name in _names_in(language).items():
                key = fold(name)
                if code in english and (len(key) >= _FEWEST_LETTERS or not key.isascii()):
                    votes[key][code] += _OFFICIAL_VOTES if language in official else 1
    return votes


def _names_in(language: str) -> dict[str, str]:
    """Read Babel's own file, because `Locale` would keep all the data of every language in memory."""
    from babel.localedata import resolve_locale_filename

    names = pickle.loads(Path(resolve_locale_filename(language)).read_bytes()).get("territories", {})
    return {code: name for code, name in names.items() if code.isalpha() and code not in _NOT_COUNTRIES}


def _initials(english: dict[str, str]) -> dict[str, str]:
    """Map initials to countries. A code that is not also initials is left out: most are states or airports too."""
    from babel.core import get_global

    codes = {code: [code.lower()] for code in english}
    for alias, (code, *others) in get_global("territory_aliases").items():
        if alias.isalpha() and code in codes and not others:
            codes[code].append(alias.lower())
    found: dict[str, str] = {}
    for code, name in english.items():
        letters = "".join(word[0] for word in fold_words(name) if word not in SMALL_WORDS)
        if len(letters) > 1 and letters in codes[code]:
            found |= {each: code for each in codes[code] if each.startswith(letters)}
        elif len(letters) == 3 == len(name.split()) and name.replace(" ", "").isalpha():
            found[letters] = code
    for code, name in _names_in("es").items():  # Spanish doubles the initials of a plural
        if code in english and len(words := fold_words(name)) == 2 and all(word.endswith("s") for word in words):
            found.setdefault("".join(2 * word[0] for word in words), code)
    return found
