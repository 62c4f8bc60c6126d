"""Describe a candidate by its shape, its age and the words around it, and never by its own words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from namedrop.models.base import Query
from namedrop.models.targetable.hashtags import Lexicon
from namedrop.models.targetable.matches import Match, longest_matches
from namedrop.models.targetable.neighbours import JOINER, Neighbours
from namedrop.models.targetable.normalize import Word, normalize
from namedrop.models.targetable.syntax import syntactic_features
from namedrop.text.fold import fold_words

FEATURE_GROUPS = ("orthographic", "ngram", "supplementary", "syntactic")
"""The paper's Model N has the first N."""

MASK = "#MOVIE#"
_EDGE = "#EDGE#"
_PARSED_WORDS = 30
"""On each side of a candidate: all of a tweet, while a long post's cost stays linear."""
_CONTEMPORARY_YEARS = 1
"""Only years are known, and December's film is still showing in January."""

Features = dict[str, float]


class Description(NamedTuple):
    """The features of one candidate."""

    number: int
    """The candidate's place in its query."""
    features: Features
    time: Features
    """Kept apart, because a post may have no date."""


@dataclass(frozen=True)
class Describer:
    """The feature extractor: which groups are on, and the word data that they need."""

    groups: Sequence[str]
    lexicon: Lexicon
    neighbours: Neighbours | None = None

    def words(self, query: Query) -> list[Word]:
        """Normalize the post. The catalog may be newer than the lexicon, so the words of its matches count too."""
        entry = query.matcher.entry if query.matcher else None
        rows = {row for candidate in query.candidates for row in candidate.rows}
        names = (name for row in rows for name in (entry(row).name, *entry(row).aliases)) if entry else ()
        return normalize(query.tokens, self.lexicon, {word for name in names for word in fold_words(name)})

    def describe(self, query: Query) -> list[Description]:
        """Return the features of each of the query's longest matches."""
        words = self.words(query)
        matches = longest_matches(words, query)
        described = []
        for match in matches:
            features: Features = {}
            time: Features = {}
            if "orthographic" in self.groups:
                features = dict.fromkeys(_orthographic(words[match.first : match.stop], match.type), 1.0)
                time = dict.fromkeys(_time(query, match), 1.0)
            for template, gram in _ngrams(words, match):
                if self.neighbours is not None:
                    features |= {f"{template}:{near}": cosine for near, cosine in self.neighbours.of(gram)}
                if "ngram" in self.groups:
                    features[f"{template}:{gram}"] = 1.0
            described.append(Description(match.number, features, time))
        if "syntactic" in self.groups and matches:
            parsed = syntactic_features([_masked(words, match) for match in matches])
            for description, names in zip(described, parsed, strict=True):
                description.features.update(dict.fromkeys(names, 1.0))
        return described


def _orthographic(words: Sequence[Word], title_match: str) -> Iterator[str]:
    cased = [word.text for word in words if word.text.lower() != word.text.upper() and "'" not in word.text]
    if all(word.islower() for word in cased):
        yield "Cap:all_lower"
    elif all(word.istitle() for word in cased):
        yield "Cap:first_only"
    else:
        yield "Cap:all_upper" if all(word.isupper() for word in cased) else "Cap:mixed"
    yield f"Hashtag:{'yes' if any(word.in_hashtag for word in words) else 'no'}"
    yield f"Num_of_tokens:{len(words)}"
    yield f"Title_match:{title_match}"


def _time(query: Query, match: Match) -> Iterator[str]:
    """Yield the features of the entry's age.

    Of entries that share a name, it takes the one released nearest to the post.
    """
    if query.year is None or query.matcher is None:
        return
    ages = [query.year - year for row in match.rows if (year := query.matcher.entry(row).year) is not None]
    if ages:
        age = min(ages, key=lambda age: (abs(age), -age))
        yield f"Numerical_time_diff:{age}"
        period = "future" if age < 0 else "contemporary" if age <= _CONTEMPORARY_YEARS else "past"
        yield f"Categorical_time_diff:{period}"


def _ngrams(words: Sequence[Word], match: Match) -> Iterator[tuple[str, str]]:
    """Yield the templates of the paper's Table 4 and their values: two words on each side, alone and in every pair."""
    places = {"i-2": match.first - 2, "i-1": match.first - 1, "i+1": match.stop, "i+2": match.stop + 1}
    forms = {name: words[at].form if 0 <= at < len(words) else _EDGE for name, at in places.items()}
    for name, form in forms.items():
        yield f"w[{name}]", form
    for left, right in combinations(forms, 2):
        yield f"w[{left},{right}]", forms[left] + JOINER + forms[right]


def _masked(words: Sequence[Word], match: Match) -> tuple[list[str], int]:
    """Return the words around a match, with `MASK` in its place, and the mask's position."""
    before = [word.text for word in words[max(match.first - _PARSED_WORDS, 0) : match.first]]
    return [*before, MASK, *(word.text for word in words[match.stop : match.stop + _PARSED_WORDS])], len(before)
