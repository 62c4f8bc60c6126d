"""The forms of a name. A form is the set of spellings that differ only in case, spacing, titles and the like."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from namedrop.catalog.companies import DESCRIPTORS, without_descriptors, without_legal_form
from namedrop.catalog.keys import SMALL_WORDS
from namedrop.text.fold import fold, fold_words
from namedrop.text.hashtags import hashtag_words

SIGNS = "@#＠＃"

_POSSESSIVE = re.compile(r"(?<=\w) ?['’][sS]$")
_SITE = re.compile(r"^www\.|(?<=\w)\.(?:com|org|co\.uk)$", re.IGNORECASE)
# "Mrs" is not among them, since it often marks another person with the same surname.
_TITLES = frozenset(
    "president presidente pres vice vp senator sen governor gov rep congressman congresswoman secretary sec mayor "
    "prime minister pm chancellor judge coach dr mr sir".split()
)
_GENERATIONS = frozenset("jr sr junior ii iii iv".split())
_AROUND_A_TAG = re.compile(r"^(?:thereal|real|official|iam|its|team|vote|the)|(?:official|hq|fc)$")
_AROUND_A_PERSONS_TAG = re.compile(rf"^(?:{'|'.join(sorted(_TITLES, key=len, reverse=True))})|(?:20)?\d\d$")
_MOST_WORDS = 6
_CLIPPED_LETTERS = 3
_LONG_WORD_LETTERS = 8
"""A first word this long is often clipped to its first letters."""


@dataclass
class NameForm:
    """The spellings that have one `form_key`, with how often each is used."""

    key: str
    texts: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    """A handle that was not tagged has none."""

    @cached_property
    def uses(self) -> int:
        """How often it is used, in any spelling."""
        return self.texts.total()

    @cached_property
    def type(self) -> str:
        """Its most common type, or an empty string if it was never tagged."""
        return commonest(self.types) if self.types else ""

    @cached_property
    def is_tag(self) -> bool:
        """Whether it is mostly a hashtag or a handle."""
        return 2 * sum(uses for text, uses in self.texts.items() if text[0] in SIGNS) > self.uses

    @cached_property
    def in_capitals(self) -> bool:
        """Whether at least half of its uses are in capitals."""
        return 2 * sum(uses for text, uses in self.texts.items() if text.isupper()) >= self.uses

    @cached_property
    def label(self) -> str:
        """The spelling to show: the most common, if possible one with spaces and capitals and nothing added."""

        def merit(text: str) -> tuple[bool, bool, bool, int]:
            return text[0] not in SIGNS, fold(text) == self.key, not text.islower(), self.texts[text]

        return max(sorted(self.texts), key=merit).lstrip("#＃") or "#"

    @cached_property
    def words(self) -> list[str]:
        """Its folded words, as the writers who used spaces divide them."""
        spaced = Counter({text: uses for text, uses in self.texts.items() if " " in text})
        words = bare_words(commonest(spaced) if spaced else self.label, self.type)
        return words if "".join(words) == self.key else [self.key]


def commonest(counts: Counter[str]) -> str:
    """Return the commonest item. A tie does not depend on the order of the posts."""
    return min(counts, key=lambda item: (-counts[item], item))


def bare_words(text: str, kind: str) -> list[str]:
    """Return a name's folded words, without an article, a title, a possessive or a legal form."""
    text = _SITE.sub("", _POSSESSIVE.sub("", text.lstrip(SIGNS)))
    words = fold_words(without_legal_form(text) if kind == "ORGANIZATION" else text)
    while len(words) > 1 and (words[0] == "the" or (kind == "PERSON" and words[0] in _TITLES)):
        words = words[1:]
    return words


def form_key(text: str, kind: str) -> str:
    """Return the key that all the spellings of one form share."""
    return ("".join(bare_words(text, kind)) or text) + text[len(text.rstrip("+#")) :]  # "C++" is not "C#"


def short_keys(form: NameForm) -> Iterator[str]:
    """Yield the keys of the shorter names that may stand for a full one."""
    words = form.words
    if not 1 < len(words) <= _MOST_WORDS:
        return
    if form.type == "PERSON":
        yield from _short_keys_of_person(words)
    elif form.type == "ORGANIZATION":
        yield from _short_keys_of_organization(words, form.label)


def _short_keys_of_person(words: list[str]) -> Iterator[str]:
    first, last = words[0], words[-1]
    if last in _GENERATIONS or "and" in words:
        return
    yield from (word for word in (first, last, "".join(words[1:])) if len(word) > 2)
    if len(words) > 2:
        yield from (first + last, "".join(words[-2:]))
    yield first[0] + last


def _short_keys_of_organization(words: list[str], label: str) -> Iterator[str]:
    if stem := without_descriptors(words):
        if not label.split()[0].isupper():  # initials are a whole name already
            yield "".join(stem)
        if len(stem) == len(words) - 1:
            yield "".join(stem) + words[-1][:_CLIPPED_LETTERS]  # "Air" for "Airlines"
    if len(words) == 2 and len(words[0]) >= _LONG_WORD_LETTERS:
        yield words[0][:_CLIPPED_LETTERS] + words[1]


def place_and_team(form: NameForm) -> tuple[str, str] | None:
    """Split what may be a team's name, a place and a plural, into the keys of the two."""
    *place, last = form.words
    is_team = form.type == "ORGANIZATION" and place and last.endswith("s") and last not in DESCRIPTORS
    return ("".join(place), last) if is_team else None


def initials(form: NameForm) -> set[str]:
    """Return the initials that may stand for a full name. Two letters fit too many people and works."""
    if not 1 < len(form.words) <= _MOST_WORDS:
        return set()
    # A word that is initials already gives all its letters.
    whole = set() if form.label.isupper() else {fold(word) for word in form.label.split() if word.isupper()}
    letters_of = [(word, word if word in whole else word[0]) for word in form.words]
    every = "".join(letters for _, letters in letters_of)
    main = "".join(letters for word, letters in letters_of if word not in SMALL_WORDS)
    if form.type == "ORGANIZATION":
        return {every, main, f"{main}fc"} - {main[:1]}
    fewest = 2 if form.type == "LOCATION" else 3
    return {letters for letters in (every, main) if len(letters) >= fewest}


def keys_in_tag(form: NameForm) -> Iterator[tuple[str, str | None]]:
    """Yield the keys that a hashtag or handle may be built on, each with the type that such a name must have."""
    plain = _AROUND_A_TAG.sub("", form.key)
    yield plain, None
    yield _AROUND_A_PERSONS_TAG.sub("", plain), "PERSON"
    words = [fold(word) for word in hashtag_words(form.label.lstrip(SIGNS))]
    if len(words) == 3 and len(words[1]) == 1:  # a middle initial
        yield words[0] + words[2], "PERSON"
    if len(words) > 1 and words[-1] in DESCRIPTORS:
        yield "".join(words[:-1]), "ORGANIZATION"
