"""Short forms made from a name itself: runs of its words, and nicknames. Context has to confirm each of them."""

import re
from collections.abc import Iterator

from namedrop.catalog.candidate import Form
from namedrop.catalog.companies import DESCRIPTORS
from namedrop.catalog.initials import INNER_CAPITAL, add_loose_initials, compound_parts, initials
from namedrop.catalog.keys import ARTICLES, SMALL_WORDS, Keys, Sign
from namedrop.catalog.kinds import ANY_NAME, WORK_KINDS
from namedrop.catalog.title_numbers import split_number
from namedrop.catalog.title_parts import TITLE_BREAK
from namedrop.text.common import EVERYDAY, is_common, rank
from namedrop.text.fold import fold, fold_words
from namedrop.text.usage import usage

_MAX_WORDS = 12
_MAX_WORDS_OF_A_NAME = 5
_DISTINCTIVE_ZIPF = 3.7
"""One word of a title stands for it only if it is rarer than this in lower case."""

_VERY_COMMON_RANK = EVERYDAY // 20
"""Several words of a title stand for it only if one of them is rarer than this."""

# The lengths, in letters, from which a short form is made.
_MIN_WORD_START = 5
_MIN_ASCII_RUN, _MIN_OTHER_RUN = 3, 2
_MIN_TITLE_WORD = 4
_MIN_TEAM_PLURAL = 6
_MIN_TEAM_CITY = 8

_SURNAME_PARTICLES = ("de", "da", "di", "la")
_HONORIFICS = frozenset("dr mr mrs ms sir dame prof sen rep gov jr sr ii iii iv phd md".split())
_LINKING_WORDS = SMALL_WORDS | frozenset("at by with from or vs is am im da do di du des".split())
_ABBREVIATIONS = {"united": "utd", "saint": "st", "versus": "vs", "doctor": "dr", "mister": "mr", "brothers": "bros"}
_ABBREVIATIONS |= {short: long for long, short in _ABBREVIATIONS.items()} | {"vs": "v", "v": "vs"}
_CLITIC = re.compile(r"['’](?=(?:s|t|m|re|ve|ll|d)\b)", re.IGNORECASE)
_FIRST_SYLLABLE = re.compile(r"([^aeiou]*[aeiou]+[^aeiou])([^aeiou]?)")


def add_short_forms(keys: Keys, name: str, kind: str) -> None:
    """Add the short forms that a name of this kind may have."""
    parts = TITLE_BREAK.split(name)
    for part in dict.fromkeys((name, parts[0])):
        add_loose_initials(keys, part, is_title=kind in WORK_KINDS)
    words = _personal_words(name) if kind == "person" else _words(name)
    if len(words) == 1 and kind not in WORK_KINDS:
        _add_word_start(keys, name)
    if not 1 < len(words) <= _MAX_WORDS:
        return
    if not _ABBREVIATIONS.keys().isdisjoint(words):
        keys.add([_ABBREVIATIONS.get(word, word) for word in words], Form.FULL)
    if kind in WORK_KINDS or (kind == ANY_NAME and (len(parts) > 1 or len(words) > _MAX_WORDS_OF_A_NAME)):
        for part in parts:
            _add_title_runs(keys, _words(part))
    else:
        _add_name_forms(keys, words, kind)
        if kind in ("team", ANY_NAME):
            _add_team_forms(keys, words, kind)


def _add_name_forms(keys: Keys, words: list[str], kind: str) -> None:
    """Add the shorter runs of a name that is not a title, and a person's likely handles."""
    if kind == "person":
        keys.add(words, Form.MAIN)
        for handle in (words[0][0] + words[-1], words[0] + initials(words[1:-1]) + words[-1], words[-1] + words[0]):
            keys.add_key(handle, Form.NICKNAME, Sign.AT)
    if len(words) > 2:  # "Hillary Clinton"
        keys.add([words[0], words[-1]], Form.TRIMMED if kind == "person" else Form.NICKNAME)
    for run, form in _runs(words):
        if not DESCRIPTORS.issuperset(run) or kind in ("person", "artist") or (kind == "team" and form == Form.TAIL):
            keys.add(run, form)


def _add_team_forms(keys: Keys, words: list[str], kind: str) -> None:
    """Add the nicknames of a name that may be a team's and, if it is known to be one, its initials."""
    for nickname in _team_nicknames(words):
        keys.add_key(nickname, Form.NICKNAME)
    if kind == "team":
        keys.add_key(initials(words) + "fc", Form.INITIALS)
        if len(words) > 2:  # "LA Lakers"
            keys.add_key(initials(words[:2]) + "".join(words[2:]), Form.TRIMMED)


def _add_word_start(keys: Keys, word: str) -> None:
    """Add "Hershey" for Hershey's, and "Postgre" for PostgreSQL, where the start of the name is no word itself."""
    start = fold(INNER_CAPITAL.split(word)[0])
    if word.endswith(("'s", "’s")):
        keys.add_key(fold(word[:-2]), Form.HEAD)
    elif len(start) >= _MIN_WORD_START and not is_common(start):
        keys.add_key(start, Form.HEAD)


def _words(name: str) -> list[str]:
    return fold_words(_CLITIC.sub("", name))


def _personal_words(name: str) -> list[str]:
    """Split a person's name at spaces only, without titles, and with the surname last."""
    surname, comma, given = name.partition(", ")
    words = [word for chunk in (f"{given} {surname}" if comma else name).split() if (word := fold(chunk))]
    return [word for word in words if word not in _HONORIFICS] or words


def _runs(words: list[str]) -> Iterator[tuple[list[str], Form]]:
    """Yield each shorter run of words that could stand alone."""
    if words[0] in ARTICLES:
        yield from _runs(words[1:]) if len(words) > 2 else ()
        return
    for first in range(len(words)):
        for stop in range(len(words) - (first == 0), first, -1):
            run = words[first:stop]
            letters = "".join(run)
            if run[-1] in _LINKING_WORDS or (run[0] in _LINKING_WORDS and run[0] not in _SURNAME_PARTICLES):
                continue
            if len(letters) >= (_MIN_ASCII_RUN if letters.isascii() else _MIN_OTHER_RUN) and not letters.isdigit():
                yield run, Form.HEAD if first == 0 else Form.TAIL if stop == len(words) else Form.INNER


def _add_title_runs(keys: Keys, words: list[str]) -> None:
    """Add a title's distinctive starts and ends, and the title without its number."""
    stem, _, numbers = split_number(words)
    if numbers:
        keys.add(stem, Form.HEAD)
    for run, form in _runs(stem) if len(stem) > 1 else ():
        content = [word for word in run if word not in _LINKING_WORDS]
        if form != Form.INNER and content and _is_distinctive(content):
            keys.add(run, form)


def _is_distinctive(words: list[str]) -> bool:
    if len(words) == 1:
        return len(words[0]) >= _MIN_TITLE_WORD and usage(words[0]).lower_zipf < _DISTINCTIVE_ZIPF
    return usage("".join(words)).lower_zipf < _DISTINCTIVE_ZIPF and max(map(rank, words)) > _VERY_COMMON_RANK


def _team_nicknames(words: list[str]) -> Iterator[str]:
    """Yield names like Cavs, Yanks, a Laker, the Wolves and Man City."""
    last = words[-1]
    if last.endswith("s") and len(last) >= _MIN_TEAM_PLURAL and last not in DESCRIPTORS:
        yield last[:-1]
        if syllable := _FIRST_SYLLABLE.match(last):
            yield from (clipped + "s" for clipped in (syllable[1], syllable[0]) if 2 < len(clipped) < len(last) - 2)
        yield from (end for _, end in compound_parts(last))
    elif len(words) == 2 and len(words[0]) >= _MIN_TEAM_CITY and (syllable := _FIRST_SYLLABLE.match(words[0])):
        yield from (syllable[1] + word for word in (last, _ABBREVIATIONS.get(last, last)))
