"""The parts of a title that name it alone: its main title, its subtitle, and other spellings of its number."""

import re

from namedrop.catalog.candidate import Form
from namedrop.catalog.initials import add_initials
from namedrop.catalog.keys import ARTICLES, SMALL_WORDS, Keys
from namedrop.catalog.title_numbers import PART_WORDS, split_number
from namedrop.text.common import EVERYDAY, rank
from namedrop.text.fold import fold_words

TITLE_BREAK = re.compile(r":\s|：|\s[-–—]\s|—")
_CONJUNCTIONS = frozenset(("and", "or", "vs", "y"))
_SHORTEST_SUBTITLE = 5
"""In letters, without articles."""

# A subtitle of one word, or a phrase, names the title only if it has a word that is rarer than this rank.
_COMMON_IN_SUBTITLE, _COMMON_IN_PHRASE = EVERYDAY // 2, EVERYDAY // 4


def add_title_parts(keys: Keys, name: str, words: list[str]) -> None:
    """Add the keys of a title, whose folded words are given too."""
    _add_sequels(keys, words)
    if len(parts := TITLE_BREAK.split(name)) > 1:
        _add_parts(keys, [part_words for part in parts if (part_words := fold_words(part))])
    elif len(words) > 4 and not _CONJUNCTIONS.isdisjoint(words):
        _add_phrases(keys, words)


def _add_sequels(keys: Keys, words: list[str]) -> None:
    stem, part, numbers = split_number(words)
    for number in numbers:
        for between in ([], part, ["part"], ["pt"], ["vol"]):
            if between or number != "i":
                keys.add([*stem, *between, number], Form.SEQUEL)


def _add_parts(keys: Keys, parts: list[list[str]]) -> None:
    if len(parts) < 2:
        return
    main, *subtitles = parts
    stem, _, numbers = split_number(main)
    _add_sequels(keys, main)
    keys.add(main, Form.MAIN)
    add_initials(keys, main)
    if numbers:
        rest = [word for subtitle in subtitles for word in subtitle]
        keys.add(stem, Form.MAIN)
        keys.add([*stem, *rest], Form.FULL)
        for number in numbers:
            keys.add([*stem, number, *rest], Form.SEQUEL)
    if len(parts) > 2:
        keys.add(main + subtitles[0], Form.MAIN)
        _add_sequels(keys, main + subtitles[0])
    for subtitle in subtitles:
        content = [word for word in subtitle if word not in ARTICLES]
        # "Part Two" and "The Movie" name nothing.
        if len("".join(content)) < _SHORTEST_SUBTITLE or content[0] in PART_WORDS or content[0] == "season":
            continue
        if len(content) > 1 or rank(content[0]) > _COMMON_IN_SUBTITLE:
            keys.add(subtitle, Form.SUB)
            add_initials(keys, subtitle)


def _add_phrases(keys: Keys, words: list[str]) -> None:
    """Add what stands before and after the first "and", as "Harry Potter" and "the Goblet of Fire" do."""
    conjunction = next(position for position, word in enumerate(words) if word in _CONJUNCTIONS)
    for phrase in (words[:conjunction], words[conjunction + 1 :]):
        content = [word for word in phrase if word not in SMALL_WORDS and len(word) > 1]
        if len(content) > 1 and max(map(rank, content)) > _COMMON_IN_PHRASE:
            keys.add(phrase, Form.PHRASE)
