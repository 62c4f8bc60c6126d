"""Verdicts from the dev splits of the other corpora, for the cases that the training lists seldom show."""

import random
from collections.abc import Iterator, Sequence
from operator import mul

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.kinds import WORK_KINDS
from namedrop.labels.example import Example
from namedrop.models.base import Query
from namedrop.text.common import EVERYDAY, rank
from namedrop.text.fold import fold
from namedrop.text.tokens import Tokens
from namedrop.text.usage import usage
from recipe.corpora.catalogs import film_gazetteer
from recipe.corpora.judged import read_judged
from recipe.corpora.labelled import CORPORA
from recipe.corpora.splits import read_split, read_written_split
from recipe.listed import Judged
from recipe.mentions import Sources, is_film_dev
from recipe.parts import parts_of_names, rival_organizations
from recipe.swaps import with_swapped_names
from recipe.verdicts import truth

_WRITTEN_WEIGHT = 0.5
_STREAM_WEIGHT = 6.0
_SWAPS = 8
_SHORT_LIST = 100
_ORDINARY = ("tweebank", "wnut17", "twitter2015", "tweetner7", "mitchell-es")


def other_verdicts(sources: Sources) -> Iterator[Judged]:
    """Yield names used both ways, parts of names, ordinary posts and film tweets. No encoder learns from them."""
    groups = read_written_split(sources.data, "dev")
    for group in groups[: sources.plan.scaled(len(groups))]:
        yield from _judged("written", Catalog([group.name], type=group.kind), group.posts, None, _WRITTEN_WEIGHT)
    rng = random.Random(sources.plan.seed)
    ordinary = [post for name in _ORDINARY for post in sources.dev_examples(name)]
    for _ in range(2):
        yield from parts_of_names(ordinary, rng)
        yield from rival_organizations(ordinary, rng)
    # Every hit in ordinary posts, for a long list and for short ones. Of these, the training lists have only a sample.
    ordinary = [post for name in _ORDINARY[:2] for post in sources.dev_examples(name)]
    labelled = CORPORA["tweebank"].labelled
    yield from _judged("ordinary", Catalog(sources.catalogs["film"]), ordinary, labelled, 1)
    for kind in ("film", "brand", "game", "artist"):
        words = sorted({entry.name for entry in sources.catalogs[kind] if rank(fold(entry.name)) < EVERYDAY})
        yield from _judged(
            "ordinary, short list",
            Catalog(rng.sample(words, min(len(words), _SHORT_LIST)), type=kind),
            ordinary,
            labelled,
            0.5,
        )
    yield from _abbreviations(ordinary, labelled)
    yield from _stream_hits(sources)
    films = Catalog(film_gazetteer(sources.data))
    posts = [*filter(is_film_dev, read_split(sources.data, "films", "train"))]
    yield from _judged("film tweets", films, posts, ("WORK",), 1)
    # Those posts have few films, all of which the encoder has seen, and none is an everyday word.
    recent = [entry.name for entry in sources.catalogs["film"] if entry.year and entry.year > 2015]
    titles = [group.name for group in groups if group[:2] == ("film", "en")]
    titles += rng.sample(recent, 4 * len(titles))
    films.add(*titles, type="film")
    swapped = [with_swapped_names(post, {"film": titles}, rng) for post in posts * _SWAPS if post.spans]
    yield from _judged("film tweets, other titles", films, swapped, ("WORK",), 1)


def _stream_hits(sources: Sources) -> Iterator[Judged]:
    """Yield the likely and doubtful hits of whole catalogs of works in a general stream, where most are false."""
    posts = list(read_judged(sources.real_posts, "dev").values())
    posts = posts[: sources.plan.scaled(len(posts))]
    for kind in sorted(set(WORK_KINDS) & set(sources.catalogs)):
        verdicts = [{(hit.start, hit.end): is_true for hit, is_true in hits if hit.kind == kind} for _, hits in posts]
        matcher = Catalog(sources.catalogs[kind]).matcher()
        for position, (tokens, candidates) in matcher.candidates([tokens.text for tokens, _ in posts]).items():
            answers = [verdicts[position].get((each.start, each.end)) for each in candidates]
            weights = [_STREAM_WEIGHT * (answer is not None) for answer in answers]
            if any(weights):
                yield Judged("general stream", Query(tokens, candidates, None, matcher), answers, weights)


def _abbreviations(posts: Sequence[Example], labelled: tuple[str, ...]) -> Iterator[Judged]:
    """Yield usual abbreviations, and words in capitals, under a list of tickers that happens to hold them."""
    words = {word for post in posts for word in Tokens(post.text).words if word.isupper() and word.isalpha()}
    tickers = sorted(word for word in words if 1 < len(word) < 4 and usage(fold(word)).lower_share > 0.3)
    for first in range(0, len(tickers), _SHORT_LIST):
        catalog = Catalog(tickers[first : first + _SHORT_LIST], type="company")
        for source, query, truths, weights in _judged("abbreviations", catalog, posts, labelled, 1):
            in_capitals = [query.tokens.text[each.start : each.end].isupper() for each in query.candidates]
            if any(in_capitals):
                yield Judged(source, query, truths, [*map(mul, weights, in_capitals)])


def _judged(
    source: str, catalog: Catalog, examples: Sequence[Example], labelled: tuple[str, ...] | None, weight: float
) -> Iterator[Judged]:
    matcher = catalog.matcher()
    for position, (tokens, candidates) in matcher.candidates([example.text for example in examples]).items():
        answers = [truth(examples[position], tokens, candidate, labelled) for candidate in candidates]
        weights = [weight * (answer is not None) for answer in answers]
        yield Judged(source, Query(tokens, candidates, None, matcher), answers, weights)
