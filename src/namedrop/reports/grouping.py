"""Group the spellings of open entities into things, from the evidence in the results alone.

Spellings make forms, and forms join in three rounds: variants of one name, then short forms, then the hashtags and
handles that are built on either. Each round looks keys up in a table, so the time is linear in the number of forms.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from namedrop.catalog.entry import Entry
from namedrop.catalog.kinds import ANY_NAME
from namedrop.reports.countries import Country, country_named
from namedrop.reports.forms import NameForm, commonest, form_key, initials, keys_in_tag, place_and_team, short_keys
from namedrop.text.fold import fold
from namedrop.text.usage import usage

MOST_FORMS = 100_000
"""Only the most used forms can be joined by others, which bounds the tables."""

_CLEAR_RATIO = 3.5
"""A short form joins a full name that is used this many times as much as the others that it fits."""

_MOST_SHORT_USES = 20
_MOST_SHORT_USES_OF_PERSON = 100
"""For each use of the full name. A short form that is used more than this is a name of its own."""

_TYPO_LETTERS = range(8, 40)
_TYPO_RARITY = 5
"""The correct spelling is used at least this many times as much as its typo."""

_TYPO_FIXED_START = 3
_RARE_WORD_ZIPF = 2.5
_FEWEST_LETTERS = 4
"""A shorter name gets no plural and no hashtags, since too many would fit it by chance."""

_ORDINARY_LOWER_SHARE = 0.5
_FEWEST_USES_AS_PERSON = 3

# Values of `log_bearers`, which measures how many people have a name.
_RARE_NAME_BEARERS, _COMMON_NAME_BEARERS = 2, 4


class Spelling(NamedTuple):
    """One way to write a name, with the type that it was tagged as and how often it is used."""

    text: str
    """With its # or @."""
    type: str
    """Empty for a handle that was not tagged."""
    uses: int


class Thing(NamedTuple):
    """What a group of spellings refers to."""

    name: str
    type: str
    """Empty if it is only handles that were not tagged."""
    country: str | None = None


class Groups(NamedTuple):
    """The things that some spellings name, and which spelling names which."""

    things: list[Thing]
    thing_of: list[int]
    """For each spelling."""
    fitting: dict[int, set[int]]
    """For each spelling that is a short form, the things that it may stand for."""


def group(spellings: Sequence[Spelling], saved: Iterable[Entry] = ()) -> Groups:
    """Return the things that spellings name. A `saved` group has exactly the spellings that it lists."""
    keys = [form_key(text, kind) for text, kind, _ in spellings]
    forms = _forms(keys, spellings)
    links = _Links(forms)
    head_of = {key: links.head(key) for key in forms}
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for key, form in forms.items():
        types[head_of[key]].update(form.types)

    listed = _saved_things(saved)
    saved_as = {
        key: listed[fold(text)] for key, (text, *_) in zip(keys, spellings, strict=True) if fold(text) in listed
    }

    def thing_for(key: str) -> Thing:
        head = head_of[key]
        if head in saved_as and key not in saved_as:  # the user took it out of that group
            return Thing(forms[key].label, forms[key].type)
        country = links.countries.get(head)
        if country:
            found = Thing(country.name, "LOCATION", country.code)
        else:
            found = Thing(forms[head].label, commonest(types[head]) if types[head] else "")
        if key in saved_as and saved_as[key].type == ANY_NAME:
            return saved_as[key]._replace(type=found.type)
        return saved_as.get(key, found)

    numbers: dict[Thing, int] = {}
    number_of = {key: numbers.setdefault(thing_for(key), len(numbers)) for key in forms}
    fits = {key: {number_of[head] for head in heads} for key, heads in links.fitting.items()}
    thing_of = [number_of[key] for key in keys]
    for at, (text, kind, _) in enumerate(spellings):
        own = listed.get(fold(text))
        if own and own.type != ANY_NAME:  # two saved groups may share a form
            thing_of[at] = numbers.setdefault(own, len(numbers))
        elif kind == "PERSON" and _is_also_a_person(forms[keys[at]]):
            thing_of[at] = numbers.setdefault(Thing(forms[keys[at]].label, kind), len(numbers))
    return Groups(list(numbers), thing_of, {at: fits[key] for at, key in enumerate(keys) if key in fits})


def _forms(keys: list[str], spellings: Sequence[Spelling]) -> dict[str, NameForm]:
    """Collect the spellings that share a key into one form."""
    forms: dict[str, NameForm] = {}
    for key, (text, kind, uses) in zip(keys, spellings, strict=True):
        form = forms.get(key) or forms.setdefault(key, NameForm(key))
        form.texts[text] += uses
        if kind:
            form.types[kind] += uses
    return forms


def _is_also_a_person(form: NameForm) -> bool:
    """Tell whether a place's name is tagged as a person too often for that to be the tagger's mistake."""
    return form.type == "LOCATION" and form.types["PERSON"] >= max(_FEWEST_USES_AS_PERSON, form.uses / 4)


def _saved_things(saved: Iterable[Entry]) -> dict[str, Thing]:
    """Map folded spellings to their groups. An alias wins, so that moving a name there is enough to merge it."""
    things = [(entry, Thing(entry.name, entry.type, entry.meta.get("country") or None)) for entry in saved]
    by_name = {fold(entry.name): thing for entry, thing in things}
    by_name |= {key: thing for entry, thing in things for key in map(fold, entry.aliases) if key != fold(entry.name)}
    return {key: by_name[fold(thing.name)] for key, thing in by_name.items() if key}


class _Links:
    """Which form joins which. The form at the end of a chain is the head, and names the thing."""

    def __init__(self, forms: dict[str, NameForm]) -> None:
        self._forms = forms
        self._joined: dict[str, str] = {}
        self.countries: dict[str, Country] = {}
        self.fitting: dict[str, set[str]] = {}
        """For each short form, the heads of the full names that it fits."""
        tagged = (form for form in forms.values() if form.types)
        self._ranked = heapq.nsmallest(MOST_FORMS, tagged, key=lambda form: (-form.uses, form.key))
        self._join_countries()
        self._join_typos_and_plurals()
        self._join_short_forms()
        self._join_tags()

    def head(self, key: str) -> str:
        """Return the key at the end of a form's chain."""
        while key in self._joined:
            key = self._joined[key]
        return key

    def _is_free(self, form: NameForm) -> bool:
        """Tell whether a form can still join another."""
        return form.key not in self._joined and form.key not in self.countries

    def _join(self, form: NameForm, key: str) -> None:
        if (head := self.head(key)) != form.key:
            self._joined[form.key] = head

    def _join_countries(self) -> None:
        heads: dict[Country, str] = {}
        for form in self._ranked:
            if form.type == "LOCATION" and (country := country_named(form.key, in_capitals=form.in_capitals)):
                self._join(form, heads.setdefault(country, form.key))
        self.countries = {key: country for country, key in heads.items()}

    def _join_typos_and_plurals(self) -> None:
        by_deletion: dict[tuple[str, str], NameForm] = {}
        for form in self._ranked:
            key = form.key
            if key.endswith("s") and self._is_free(form) and self._is_singular(key[:-1], form):
                singular = self._forms[key[:-1]]
                if singular.uses < form.uses and self._is_free(singular):
                    self._join(singular, key)
                else:
                    self._join(form, singular.key)
            if len(key) not in _TYPO_LETTERS or not key.isalpha():
                continue
            # The ends stay, since they tell Eric from Erica and Dan from Jan.
            deletions = (key[:at] + key[at + 1 :] for at in range(_TYPO_FIXED_START, len(key) - 1))
            near = [(each, form.type) for each in (key, *deletions)]
            meant = next((by_deletion[each] for each in near if each in by_deletion), None)
            is_much_rarer = meant is not None and meant.uses >= _TYPO_RARITY * form.uses
            if meant and is_much_rarer and self._is_free(form) and usage(key).zipf < _RARE_WORD_ZIPF:
                self._join(form, meant.key)
            elif form.uses >= _TYPO_RARITY:
                for each in near:
                    by_deletion.setdefault(each, form)

    def _is_singular(self, key: str, plural: NameForm) -> bool:
        """Tell whether a name with an s is only its plural, or a possessive that lacks the apostrophe."""
        singular = self._forms.get(key)
        if singular is None or not singular.types:
            return False
        if len(key) < _FEWEST_LETTERS or usage(key).lower_share > _ORDINARY_LOWER_SHARE:
            return False
        if "PERSON" in (singular.type, plural.type):  # Williams is not William
            return singular.uses >= _TYPO_RARITY * plural.uses and usage(plural.key).log_bearers < _RARE_NAME_BEARERS
        return singular.type == plural.type

    def _join_short_forms(self) -> None:
        uses: Counter[str] = Counter()
        for form in self._ranked:
            uses[self.head(form.key)] += form.uses
        shortened = self._full_names_by_short_form(uses)
        # "Ana Ruiz" joins "Ana María Ruiz" first, so that the two do not compete for "Ruiz".
        for key in sorted(shortened, key=lambda key: (-len(key), key)):
            short = self._forms[key]
            fulls = [self._forms[full] for full in shortened[key]]
            heads = {self.head(full.key) for full in fulls if _may_stand_for(short, full)} - {key}
            if heads and self._is_free(short):
                self._join_short_form(short, heads, uses)

    def _full_names_by_short_form(self, uses: Counter[str]) -> dict[str, set[str]]:
        """Map the key of each possible short form to the keys of the full names that it fits."""
        shortened: dict[str, set[str]] = defaultdict(set)
        for form in filter(self._is_free, self._ranked):
            for key in short_keys(form):
                if key != form.key and key in self._forms:
                    shortened[key].add(form.key)
            place, team = (self._forms.get(part) for part in place_and_team(form) or ("", ""))
            if place and team and place.type == "LOCATION":
                shortened[team.key].add(form.key)
            for key in initials(form):
                short = self._forms.get(key)
                if short and _are_initials_of(short, uses[form.key]):
                    shortened[key].add(form.key)
        return shortened

    def _join_short_form(self, short: NameForm, heads: set[str], uses: Counter[str]) -> None:
        """Join a short form and the most used of `heads`, if that one is clearly ahead, and update `uses`."""
        key = short.key
        best = min(heads, key=lambda head: (-uses[head], head))
        # One use of another name is often a mistake by the writer or the tagger, and a large corpus has many of those.
        others = [uses[head] for head in heads - {best}]
        against = max(sum(each - 1 for each in others), max(others, default=0)) + _unseen_uses(short)
        is_clear = uses[best] >= _CLEAR_RATIO * against
        if is_clear and len(short.words) > 1 and uses[key] > uses[best]:  # the usual name, without a middle one
            self._join(self._forms[best], key)
            uses[key] += uses[best]
            return
        if len(short.words) == 1:
            self.fitting[key] = heads
        most = _MOST_SHORT_USES_OF_PERSON if self._forms[best].type == "PERSON" else _MOST_SHORT_USES
        if is_clear and uses[key] <= most * uses[best]:
            self._join(short, best)
            if len(short.words) > 1:
                uses[best] += uses[key]

    def _join_tags(self) -> None:
        for key in sorted(key for key, form in self._forms.items() if form.is_tag or " " not in form.label):
            form = self._forms[key]
            # A tagged part of a hashtag has lost its sign, but not its ending.
            if not (self._is_free(form) and (form.is_tag or key[-1].isdigit() or key.endswith("fc"))):
                continue
            for inner, kind in keys_in_tag(form):
                named = self._forms.get(inner)
                if inner != key and named and named.types and kind in (None, named.type) and _is_built_on(form, named):
                    self._join(form, inner)
                    break


def _are_initials_of(short: NameForm, full_uses: int) -> bool:
    """Tell whether the letters are written as initials, and whether the full name is too common to fit by chance."""
    if len(short.key) == 2:
        return short.in_capitals and full_uses >= max(2, short.uses / 10)
    return short.in_capitals or usage(short.key).zipf < _RARE_WORD_ZIPF


def _may_stand_for(short: NameForm, full: NameForm) -> bool:
    """Tell whether the types allow it: a place called Paris is not short for a person."""
    if not short.types:
        return len(short.key) > len(max(full.words, key=len)) or full.type == "ORGANIZATION"
    return 3 * short.types[full.type] >= short.types.total()


def _is_built_on(tag: NameForm, named: NameForm) -> bool:
    """Tell whether a tag means the name in it. A handle such as @maria92 is somebody else."""
    if len(named.key) < _FEWEST_LETTERS:
        return False
    is_handle = any(text[0] in "@＠" for text in tag.texts)
    if is_handle and named.type == "PERSON":
        return len(named.words) > 1 and not tag.key[-1].isdigit()
    return True


def _unseen_uses(short: NameForm) -> float:
    """Estimate the uses that mean people whom no post names in full: many for John, and none for a rare name."""
    if len(short.words) > 1 or short.type != "PERSON":
        return 0.25 * (len(short.key) < 3)
    return max(usage(short.key).log_bearers - _COMMON_NAME_BEARERS, 0) ** 2 / 2
