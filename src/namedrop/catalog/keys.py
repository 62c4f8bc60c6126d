"""Collect the folded keys of one entry, each with the sign that a post must write with it."""

from enum import IntEnum

from namedrop.catalog.candidate import Form
from namedrop.text.common import EVERYDAY, rank

ARTICLES = frozenset("the a an el la los las le les l il der die das".split())
_INNER_ARTICLES = frozenset(("the", "a", "an"))
SMALL_WORDS = _INNER_ARTICLES | frozenset("of and in on to for de del la el los las y".split())

_SHORT_NAME_LETTERS = 8
"""In a name this short, "and" is only ever spelled "n": it is not dropped or translated."""


class Sign(IntEnum):
    """What a key needs beside its letters."""

    NONE = 0
    CAPITALS = 1
    DOLLAR = 2
    AT = 3
    HASH = 4
    DOT = 5
    PLUS = 6
    PLUS_PLUS = 7
    SHARP = 8


SIGNS_BEFORE = {"$": Sign.DOLLAR, "@": Sign.AT, "#": Sign.HASH, ".": Sign.DOT}
SIGNS_AFTER = {"++": Sign.PLUS_PLUS, "+": Sign.PLUS, "#": Sign.SHARP}


class Keys(dict[tuple[str, Sign], Form]):
    """Each key and sign with the form that gave it first."""

    def add_key(self, key: str, form: Form, sign: Sign = Sign.NONE) -> None:
        """Add one key as it is, unless it is there already."""
        self.setdefault((key, sign), form)

    def add(self, words: list[str], form: Form, sign: Sign = Sign.NONE) -> None:
        """Add folded words as they are, without their articles, and with other spellings of "and"."""
        if not words:
            return
        self.setdefault(("".join(words), sign), form)
        if len(words) == 1:
            return
        variants = [words]
        # "Die Hard" keeps its first word.
        if words[0] in ARTICLES and (words[0] == "the" or len(words) > 2 or rank(words[1]) > EVERYDAY):
            variants.append(words[1:])
        if len(words) > 2 and not _INNER_ARTICLES.isdisjoint(words[1:-1]):
            variants += [
                [each[0], *(word for word in each[1:-1] if word not in _INNER_ARTICLES), each[-1]] for each in variants
            ]
        if "and" in words:
            joiners = ("n", "y", "") if sum(map(len, words)) > _SHORT_NAME_LETTERS else ("n",)
            variants += [
                [joiner if word == "and" else word for word in each] for each in variants for joiner in joiners
            ]
        elif "y" in words[1:-1] or "n" in words[1:-1]:
            variants += [["and" if word in ("y", "n") else word for word in each] for each in variants]
        for variant in variants[1:]:
            if len(key := "".join(variant)) > 1:
                self.setdefault((key, sign), form)
