"""Lay a candidate's features out as one row, group after group."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from math import log, log10
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedrop.catalog.candidate import Candidate, Change, Form
from namedrop.catalog.kinds import ANY_NAME, KINDS, WORK_KINDS, is_term
from namedrop.catalog.profile import Profile
from namedrop.models.base import Query
from namedrop.models.decision import support, surroundings, wording
from namedrop.text.fold import fold
from namedrop.text.span import NAME_TYPES

Rows = NDArray[np.float64]

_MOST_PROFILES = 30
"""Of a name with more entries than this, no one entry's columns are evidence."""

_ENGLISH = frozenset("the and to of is it that you for this with my are was be have not but i on at".split())
_SHORT_LIST, _LONG_LIST = 100, 10_000
_GREATEST_LOGIT = 12


class Beliefs(NamedTuple):
    """What the network makes of each candidate."""

    logits: NDArray[np.float32]
    """That it is a name of its own kind."""
    name_logits: NDArray[np.float32]
    """That it is a name of any kind."""
    tags: NDArray[np.float32]
    """The tag probabilities of the word before it, its first and last words, and the word after it."""


_TAG_FEATURES = ("has_tagger", "first_is_name", "last_is_name", "first_begins", *NAME_TYPES)
_EDGE_FEATURES = ("first_goes_on", "next_goes_on", "previous_is_person", "next_is_person", "previous_is_name")

# Evidence whose weight depends on other evidence. A small network would need many examples to find these.
_PRODUCTS = (
    ("rarity.distinctiveness", "context.logit"),
    ("rarity.distinctiveness", "list.length"),
    ("rarity.distinctiveness", "case.is_lower"),
    ("rarity.key_lower_share", "case.is_lower"),
    ("rarity.key_lower_share", "context.logit"),
    ("rarity.key_lower_share", "case.has_telling_capital"),
    ("form.starts_name", "whole.next_is_capitalized"),
    ("form.ends_name", "whole.previous_is_capitalized"),
    ("form.starts_name", "whole.next_name_share"),
    ("form.ends_name", "whole.previous_name_share"),
    ("whole.next_is_in_hashtag", "list.length"),
    ("whole.next_is_in_hashtag", "setting.is_work"),
    ("whole.next_is_in_hashtag", "whole.next_name_share"),
    ("case.post_capital_share", "context.logit"),
    ("whole.previous_is_capitalized", "whole.previous_phrase_name_share"),
    ("whole.next_is_capitalized", "whole.next_phrase_name_share"),
    ("whole.previous_is_capitalized", "whole.previous_name_share"),
    ("whole.next_is_capitalized", "whole.next_name_share"),
)

GROUPS: dict[str, Sequence[str]] = {
    "rarity": wording.Rarity._fields,
    "case": wording.Casing._fields,
    "form": (*(form.name for form in Form), *(change.name for change in Change), *wording.Shortening._fields),
    "marks": surroundings.Marks._fields,
    "columns": support.ColumnEvidence._fields,
    "age": support.Age._fields,
    "company": support.Company._fields,
    "list": ("length",),
    "setting": (*KINDS, "is_work", "is_term", "is_other_kind", "log_post_words", "english_share"),
    "whole": (
        *(f"{side}_{field}" for side in ("previous", "next") for field in surroundings.Neighbour._fields),
        *support.Overlap._fields,
        *_EDGE_FEATURES,
    ),
    "context": ("logit", "name_logit", *_TAG_FEATURES),
    "products": tuple(f"{first} * {second}" for first, second in _PRODUCTS),
}
FEATURES = tuple(f"{group}.{name}" for group, names in GROUPS.items() for name in names)
COLUMNS = dict(
    zip(GROUPS, map(slice, *zip(*pairwise(accumulate(map(len, GROUPS.values()), initial=0)), strict=True)), strict=True)
)
_FACTORS = [[FEATURES.index(name) for name in names] for names in zip(*_PRODUCTS, strict=True)]


def _one_hot(size: int) -> list[tuple[int, ...]]:
    return [tuple(int(row == column) for column in range(size)) for row in range(size)]


_FORM_ROWS, _CHANGE_ROWS = _one_hot(len(Form)), _one_hot(len(Change))
_KIND_ROWS = {kind: (*row, kind in WORK_KINDS) for kind, row in zip(KINDS, _one_hot(len(KINDS)), strict=True)}


def describe(
    queries: Sequence[Query], beliefs: Beliefs, types: Sequence[str], wanted: Sequence[bool] | None = None
) -> Rows:
    """Return a row of `FEATURES` for each candidate, or each `wanted` one. `types` are those of the tagger."""
    logits = beliefs.logits.tolist()
    wanted = [True] * len(logits) if wanted is None else wanted
    rows: list[tuple[float, ...]] = []
    done = 0
    for query in queries:
        own = slice(done, done := done + len(query.candidates))
        if positions := [position for position, is_wanted in enumerate(wanted[own]) if is_wanted]:
            rows += _describe_post(query, logits[own], positions)
    if not rows:
        return np.zeros((0, len(FEATURES)))
    values = np.fromiter(chain.from_iterable(rows), np.float64).reshape(len(rows), -1)
    room = np.zeros((len(rows), len(_PRODUCTS)))
    return with_products(np.hstack([values, _network_features(beliefs, types)[np.array(wanted)], room]))


def with_products(rows: Rows) -> Rows:
    """Fill in the features that are products of two others."""
    rows[:, COLUMNS["products"]] = rows[:, _FACTORS[0]] * rows[:, _FACTORS[1]]
    return rows


def _describe_post(query: Query, logits: Sequence[float], positions: Sequence[int]) -> Iterator[tuple[float, ...]]:
    tokens, text = query.tokens, query.tokens.text
    summary = support.PostSummary(query, logits)
    initials = [word[0] for word in tokens.words if word[0].isalpha()]
    capitals = sum(map(str.isupper, initials))
    english = sum(map(_ENGLISH.__contains__, map(str.lower, tokens.words))) / (len(initials) + 2)
    size = min(max(query.matcher.size if query.matcher else 0, _SHORT_LIST), _LONG_LIST)
    for position in positions:
        candidate = query.candidates[position]
        surface = text[candidate.start : candidate.end]
        profiles = _profiles(query, candidate)
        entry = profiles[0].entry if profiles else None
        listed = profiles[0].listed.get(candidate.key, "") if profiles else ""
        own = [word[0] for word in tokens.words[candidate.first : candidate.stop] if word[0].isalpha()]
        capital_share = (capitals - sum(map(str.isupper, own))) / (len(initials) - len(own) + 1)
        opens_sentence = surroundings.opens_sentence(text, candidate.start)
        before, after = surroundings.neighbours_of(tokens, candidate, profiles[0].words if profiles else ())
        entry_type = entry.type if entry else ANY_NAME
        marks = surroundings.marks_of(tokens, candidate)
        has_sign = bool(marks.is_cashtag or marks.has_own_sign)
        yield (
            *wording.rarity_of(surface, candidate.key or fold(surface), listed, has_sign),
            *wording.casing_of(
                surface, listed, entry.name if entry else surface.title(), opens_sentence, capital_share
            ),
            *_FORM_ROWS[candidate.form],
            *_CHANGE_ROWS[candidate.change],
            *wording.shortening_of(candidate, surface, listed, profiles),
            *marks,
            *support.columns_of(text, candidate, profiles),
            *support.age_of(query.year, profiles),
            *summary.company_of(position),
            log10(size / _SHORT_LIST),
            *_KIND_ROWS[candidate.kind],
            is_term(entry_type),
            candidate.kind == ANY_NAME != entry_type,
            log(min(len(initials), 100) + 1),
            english,
            *before,
            *after,
            *summary.overlap_of(position),
        )


def _profiles(query: Query, candidate: Candidate) -> list[Profile]:
    """Return a candidate's entries, the closest first, in an order that the catalog's own cannot change."""
    if query.matcher is None or len(candidate.rows) > _MOST_PROFILES:
        return []
    profiles = [*map(query.matcher.profile, candidate.rows)]
    if len(profiles) > 1:
        profiles.sort(
            key=lambda each: (candidate.key not in each.listed, len(each.words), each.entry.name, each.entry.id)
        )
    return profiles


def _network_features(beliefs: Beliefs, types: Sequence[str]) -> Rows:
    """Return the end of the group `whole`, and the group `context`."""
    # A tagger that was trained on a user's types alone says nothing of the usual ones.
    has_tagger = tuple(types[: len(NAME_TYPES)]) == NAME_TYPES
    tags = beliefs.tags.astype(np.float64) if has_tagger else np.zeros((len(beliefs.tags), 4, 2 * len(NAME_TYPES) + 1))
    begins, goes_on = tags[..., 1::2], tags[..., 2::2]
    by_type = begins + goes_on
    is_name, continues = by_type.sum(2), goes_on.sum(2)
    previous, first, last, following = range(4)
    return np.column_stack(
        [
            continues[:, first],
            continues[:, following],
            by_type[:, previous, 0],
            by_type[:, following, 0],
            is_name[:, previous],
            beliefs.logits.clip(-_GREATEST_LOGIT, _GREATEST_LOGIT),
            beliefs.name_logits.clip(-_GREATEST_LOGIT, _GREATEST_LOGIT),
            np.full(len(tags), has_tagger),
            is_name[:, first],
            is_name[:, last],
            begins[:, first].sum(1),
            (by_type[:, first, : len(NAME_TYPES)] + by_type[:, last, : len(NAME_TYPES)]) / 2,
        ]
    )
