"""Derive true and false catalog mentions from posts whose names are labelled."""

import random
from collections.abc import Collection, Iterator, Sequence

from namedrop.catalog.candidate import Candidate
from namedrop.catalog.kinds import ANY_NAME, KINDS, WORK_KINDS
from namedrop.catalog.sequels import sequel_number
from namedrop.labels.example import Example
from namedrop.labels.names import OTHER
from namedrop.text.common import EVERYDAY, rank
from namedrop.text.fold import fold_words
from namedrop.text.span import PATTERN_TYPES, Span, overlap
from namedrop.text.tokens import Tokens, is_handle, is_hashtag, is_link
from namedrop.text.trim import trim
from namedrop.training.neural.samples import Verdict

_IS = {"person": ("PERSON", "artist"), "place": ("LOCATION",), "product": ("PRODUCT",)}
# Labels that neither confirm a kind nor rule it out.
_MAY_BE = {
    **dict.fromkeys(WORK_KINDS, ("WORK", "PRODUCT")),
    "song": ("WORK", "album"),
    "album": ("WORK", "song"),
    "game": ("WORK", "PRODUCT", "product"),
    "brand": ("ORGANIZATION", "PRODUCT", "product"),
    "product": ("ORGANIZATION", "brand", "game"),
    "artist": ("PERSON", "ORGANIZATION"),
    "team": ("ORGANIZATION",),
}
_KINDS_OF = {
    "PERSON": ("person",),
    "LOCATION": ("place",),
    "PRODUCT": ("product",),
    "artist": ("artist", "artist", "person"),
}
_TRUE_MATCHES = {"full": 16, "alias": 2, "main": 2, "sub": 0.5, "typo": 1}


def truth(example: Example, tokens: Tokens, candidate: Candidate, labelled: Collection[str] | None) -> bool | None:
    """Whether the labels make the candidate a mention, or None if they do not say.

    `labelled` lists the open types of a public corpus. None means that every name is marked.
    """
    start, end, first, stop, _, kind = candidate[:6]
    words = tokens.words[first:stop]
    if (is_handle(words[0]) and labelled is not None) or any(
        left < end and start < right for left, right in example.unlabelled
    ):
        return None
    spans = [
        span for span in example.spans if overlap(span.start, span.end, start, end) and span.type not in PATTERN_TYPES
    ]
    for span in spans:
        confirms = kind in (ANY_NAME, span.type) or span.type in _IS.get(kind, ())
        is_open = span.type in _MAY_BE.get(kind, ()) or (
            span.type == OTHER and labelled is not None and kind != "place"
        )
        if trim(example.text, span.start, span.end) == trim(example.text, start, end):
            return True if confirms else None if is_open else False
        # "Apple" in "Apple Watch" is still the brand, but "Frozen" in "Frozen Planet" is not the film.
        if span.start <= start and end <= span.end and kind not in WORK_KINDS and (confirms or is_open):
            return None
    if spans or labelled is None:
        return False
    # Public corpora skip most hashtags, and some skip works.
    is_plain = all(rank(word) < EVERYDAY for word in fold_words(example.text[start:end]))
    if is_hashtag(words[0]):
        return False if is_plain else None
    is_covered = "WORK" in labelled and (kind in WORK_KINDS or "PRODUCT" in labelled)
    return False if is_covered or (is_plain and (len(words) == 1 or not example.text[start:end].istitle())) else None


def verdict(tokens: Tokens, candidate: Candidate, target: float, weight: float = 1.0) -> Verdict:
    """Make a verdict that does not say which entry the candidate is."""
    return Verdict(candidate._replace(rows=()), tokens.text[candidate.start : candidate.end], target, weight)


def judged(
    example: Example, tokens: Tokens, candidates: Sequence[Candidate], labelled: Collection[str] | None, weight: float
) -> Iterator[Verdict]:
    """Yield a verdict for each candidate that the post's labels settle."""
    for candidate in candidates:
        if (answer := truth(example, tokens, candidate, labelled)) is not None:
            yield verdict(tokens, candidate, float(answer), weight)


def invented_candidates(tokens: Tokens, spans: Sequence[Span], rng: random.Random) -> list[Candidate]:
    """Make what some catalog might propose: each name as its own kind or another, and a few plain words."""
    candidates = []
    for span in spans:
        first, stop = tokens.covering(span.start, span.end)
        if first >= stop or span.type in PATTERN_TYPES:
            continue
        start = max(span.start, tokens.span(first, stop)[0])
        kinds = [rng.choice(_KINDS_OF.get(span.type, (span.type if span.type in KINDS else ANY_NAME,)))]
        kinds += [ANY_NAME] * (kinds[0] != ANY_NAME and rng.random() < 0.3) + [rng.choice(KINDS[1:])] * (
            rng.random() < 0.35
        )
        for kind in kinds:
            match = _likely_match(tokens.text[start : span.end], rng)
            candidates.append(Candidate(start, span.end, first, stop, match, kind))
    plain = [
        index
        for index, word in enumerate(tokens.words)
        if word[-1].isalnum() and word[0] not in "@'’" and not is_link(word)
    ]
    # Capitalized words and hashtags are the look-alikes that fool a model.
    weights = [1 if tokens.words[index][0].islower() else 3 for index in plain]
    for first in rng.choices(plain, weights, k=1) if plain else ():
        stop = first + 1
        while stop in plain and rng.random() < 0.3 and not is_hashtag(tokens.words[first]):
            stop += 1
        candidates.append(Candidate(*tokens.span(first, stop), first, stop, "full", rng.choice(KINDS)))
    return candidates


def _likely_match(surface: str, rng: random.Random) -> str:
    if len(surface) > 3 and sequel_number(surface) and not surface[-2].isdigit() and rng.random() < 0.7:
        return "sequel"
    is_clipped = surface.isalnum() and surface[0].isdigit() and not surface.isdigit()  # "28Days"
    if (is_clipped or (2 < len(surface) < 6 and surface.isupper())) and rng.random() < (0.6 if is_clipped else 0.2):
        return "abbreviation"
    [match] = rng.choices(list(_TRUE_MATCHES), list(_TRUE_MATCHES.values()))
    return "full" if match == "typo" and len(surface) < 8 else match


def handle_verdicts(tokens: Tokens, rng: random.Random) -> Iterator[Verdict]:
    """Teach that a handle which spells a brand or a person is one, and that it is rarely a work."""
    for index, word in enumerate(tokens.words):
        if is_handle(word) and rng.random() < 0.08:
            kind = rng.choice(KINDS)
            candidate = Candidate(*tokens.span(index, index + 1), index, index + 1, "full", kind)
            surface = rng.choice((str.lower, str.title))("x" * rng.randint(3, 15))
            yield Verdict(candidate, surface, 0.15 if kind in WORK_KINDS else 0.95, 0.5)
