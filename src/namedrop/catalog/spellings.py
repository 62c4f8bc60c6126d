"""The ways that people write a name, as folded keys."""

import re

from namedrop.catalog.candidate import MATCHES
from namedrop.text.common import EVERYDAY, rank
from namedrop.text.fold import fold_words

FULL, MAIN, SUB, SEQUEL, ALIAS, ABBREVIATION, TYPO = range(len(MATCHES))

ARTICLES = frozenset("the a an el la los las le les l il der die das".split())
_INNER_ARTICLES = frozenset(("the", "a", "an"))
_SMALL_WORDS = _INNER_ARTICLES | frozenset("of and in on to for de del la el los las y".split())
_PART_WORDS = frozenset("part pt vol volume chapter episode parte".split())
_COMPANY_ENDINGS = frozenset(
    "inc incorporated ltd limited llc plc corp corporation co company gmbh ag sa fc cf".split()
)
_NUMBERS = [
    spellings.split("/")
    for spellings in (
        "1/i/one 2/ii/two 3/iii/three 4/iv/four 5/v/five 6/vi/six 7/vii/seven 8/viii/eight 9/ix/nine 10/x/ten "
        "11/xi 12/xii 13/xiii 14/xiv 15/xv 16/xvi"
    ).split()
]
NUMBER_SPELLINGS = {spelling: spellings for spellings in _NUMBERS for spelling in spellings}

_TITLE_BREAK = re.compile(r":\s|：|\s[-–—]\s|—")
_BRACKETED_END = re.compile(r"\s[(\[][^()\[\]]*[)\]]\s*$")
_VOWELS = str.maketrans("", "", "aeiou")


def spellings(name: str, aliases: tuple[str, ...], *, is_title: bool) -> dict[str, int]:
    """Each key with the closest match that gives it. Only titles have parts and sequels."""
    keys: dict[str, int] = {}
    words = fold_words(name)
    _add(keys, words, FULL)
    for alias in aliases:
        _add(keys, fold_words(alias), ALIAS)
    stem = words
    if name[-1] in ")]" and (bare := _BRACKETED_END.sub("", name)) != name:
        name, stem = bare, fold_words(bare)
        _add(keys, stem, MAIN)
    if len(stem) < 2:
        return keys
    _add_without_company_ending(keys, stem)
    if is_title:
        _add_sequels(keys, stem)
        if len(parts := _TITLE_BREAK.split(name)) > 1:
            _add_parts(keys, [words for part in parts if (words := fold_words(part))])
    _add_abbreviations(keys, stem)
    return keys


def _add(keys: dict[str, int], words: list[str], match: int) -> None:
    """The words as they are, without their articles, and with other spellings of "and"."""
    if not words:
        return
    keys.setdefault("".join(words), match)
    if len(words) == 1:
        return
    forms = [words]
    if words[0] in ARTICLES and (words[0] == "the" or len(words) > 2 or rank(words[1]) > EVERYDAY):  # not "Die Hard"
        forms.append(words[1:])
    if len(words) > 2 and not _INNER_ARTICLES.isdisjoint(words[1:-1]):
        forms += [[form[0], *(word for word in form[1:-1] if word not in _INNER_ARTICLES), form[-1]] for form in forms]
    if "and" in words:
        joiners = ("n", "y", "") if sum(map(len, words)) > 8 else ("n",)
        forms += [[joiner if word == "and" else word for word in form] for form in forms for joiner in joiners]
    elif "y" in words[1:-1] or "n" in words[1:-1]:
        forms += [["and" if word in ("y", "n") else word for word in form] for form in forms]
    for form in forms[1:]:
        if len(key := "".join(form)) > 1:
            keys.setdefault(key, match)


def _add_without_company_ending(keys: dict[str, int], words: list[str]) -> None:
    for size in (1, 2):  # "Inc" and "F.C."
        if len(words) > size and "".join(words[-size:]) in _COMPANY_ENDINGS:
            rest = words[: -size - (words[-size - 1] == "and")]
            if len("".join(rest)) > 2 and rank("".join(rest)) > EVERYDAY // 8:
                _add(keys, rest, MAIN)


def _split_number(words: list[str]) -> tuple[list[str], list[str], list[str]]:
    """A title's stem, its word for "part" if any, and the spellings of its closing number."""
    if len(words) < 2 or words[-1] not in NUMBER_SPELLINGS:
        return words, [], []
    has_part = len(words) > 2 and words[-2] in _PART_WORDS
    if not has_part and (words[-1] in ("i", "one", "x") or words[-2] in ARTICLES):  # "The One", "Malcolm X"
        return words, [], []
    return words[: -1 - has_part], words[-2:-1] if has_part else [], NUMBER_SPELLINGS[words[-1]]


def _add_sequels(keys: dict[str, int], words: list[str]) -> None:
    stem, part, numbers = _split_number(words)
    for number in numbers:
        for between in ([], part, ["part"], ["pt"], ["vol"]):
            if between or number != "i":
                _add(keys, [*stem, *between, number], SEQUEL)


def _add_parts(keys: dict[str, int], parts: list[list[str]]) -> None:
    if len(parts) < 2:
        return
    main, *subtitles = parts
    stem, _, numbers = _split_number(main)
    _add_sequels(keys, main)
    _add(keys, main, MAIN)
    _add_abbreviations(keys, main)
    if numbers:
        rest = [word for subtitle in subtitles for word in subtitle]
        _add(keys, stem, MAIN)
        _add(keys, [*stem, *rest], FULL)
        for number in numbers:
            _add(keys, [*stem, number, *rest], SEQUEL)
    if len(parts) > 2:
        _add(keys, main + subtitles[0], MAIN)
        _add_sequels(keys, main + subtitles[0])
    for subtitle in subtitles:
        content = [word for word in subtitle if word not in ARTICLES]
        # "Part Two" and "The Movie" name nothing.
        if len("".join(content)) < 5 or content[0] in _PART_WORDS or content[0] == "season":
            continue
        if len(content) > 1 or rank(content[0]) > EVERYDAY // 2:
            _add(keys, subtitle, SUB)
            _add_abbreviations(keys, subtitle)


def _add_abbreviations(keys: dict[str, int], words: list[str]) -> None:
    if len(words) < 3:
        return
    if words[0].isdigit() and len(words[1]) > 3:  # "12 Years" and "12Yrs"
        keys.setdefault(words[0] + words[1], ABBREVIATION)
        keys.setdefault(words[0] + words[1][0] + words[1][1:].translate(_VOWELS), ABBREVIATION)
    stem, _, numbers = _split_number(words)
    if len(stem) > 8:
        return
    forms = [stem]
    if not _SMALL_WORDS.isdisjoint(stem):
        forms += [stem[stem[0] in ARTICLES :], [word for word in stem if word not in _SMALL_WORDS]]
    for form in forms:
        if len(form) > 2:
            initials = "".join([word if word.isdigit() else word[0] for word in form])
            for number in ("", *numbers[:2]):
                keys.setdefault(initials + number, ABBREVIATION)
