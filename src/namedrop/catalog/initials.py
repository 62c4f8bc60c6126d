"""A name's initials."""

import regex

from namedrop.catalog.candidate import Form
from namedrop.catalog.keys import ARTICLES, SMALL_WORDS, Keys, Sign
from namedrop.catalog.title_numbers import split_number
from namedrop.text.common import rank
from namedrop.text.fold import fold_words

_MOST_WORDS = 8
_VOWELS = str.maketrans("", "", "aeiou")
_COMMON_PART = 20_000
"""Each half of a compound word must rank below this."""

_SHORTEST_PART, _LONGEST_COMPOUND = 4, 19
INNER_CAPITAL = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu})")
_POSSESSIVE = regex.compile(r"['’]s\b")


def add_initials(keys: Keys, words: list[str]) -> None:
    """Add the initials of three words or more, with and without the small words."""
    if len(words) < 3:
        return
    if words[0].isdigit() and len(words[1]) > 3:  # "12 Years" and "12Yrs"
        keys.add_key(words[0] + words[1], Form.INITIALS)
        keys.add_key(words[0] + words[1][0] + words[1][1:].translate(_VOWELS), Form.INITIALS)
    stem, _, numbers = split_number(words)
    if len(stem) > _MOST_WORDS:
        return
    variants = [stem]
    if not SMALL_WORDS.isdisjoint(stem):
        variants += [stem[stem[0] in ARTICLES :], [word for word in stem if word not in SMALL_WORDS]]
    for variant in variants:
        if len(variant) > 2:
            for number in ("", *numbers[:2]):
                keys.add_key(initials(variant) + number, Form.INITIALS)


def add_loose_initials(keys: Keys, name: str, *, is_title: bool) -> None:
    """Add initials that count the parts of a word (PS4, FB), and two of them before a number (FF7) or alone (GM)."""
    words = fold_words(INNER_CAPITAL.sub(" ", _POSSESSIVE.sub("", name)))
    add_initials(keys, words)
    stem, _, numbers = split_number(words)
    if len(stem) > 1 and stem[-1].isdigit():
        stem, numbers = stem[:-1], stem[-1:]
    if "of" in stem[2:]:  # "United States of America"
        stem = stem[: stem.index("of", 2)]
    content = [word for word in stem if word not in SMALL_WORDS]
    compounds = compound_parts(content[0]) if len(content) == 1 else []
    for pair in (each for each in (content, stem, *compounds) if len(each) == 2):
        for number in numbers[:2]:
            keys.add_key(initials(pair) + number, Form.INITIALS)
        if not numbers and (not is_title or pair in compounds):
            keys.add_key(initials(pair), Form.INITIALS, Sign.CAPITALS)
            if all(word.endswith("os") for word in pair):  # Spanish doubles the initials of a plural: EE.UU.
                keys.add_key(pair[0][0] * 2 + pair[1][0] * 2, Form.INITIALS)


def compound_parts(word: str) -> list[list[str]]:
    """Return the ways to read a folded word as two common ones."""
    if len(word) > _LONGEST_COMPOUND:
        return []
    pairs = ([word[:cut], word[cut:]] for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1))
    return [pair for pair in pairs if max(map(rank, pair)) < _COMMON_PART]


def initials(words: list[str]) -> str:
    """Return the first letter of each word. A number stays whole."""
    return "".join([word if word.isdigit() else word[0] for word in words])
