"""Verdicts from the dev splits of the other corpora, for the cases that the training lists seldom show."""

import random
from collections.abc import Iterator, Sequence

from namedrop.catalog.catalog import Catalog
from namedrop.corpora.catalogs import film_gazetteer
from namedrop.corpora.labelled import read_corpus
from namedrop.corpora.overlap import letters, reserved_posts
from namedrop.corpora.written import read_written
from namedrop.labels.example import Example
from namedrop.models.base import Query
from namedrop.training.recipe.listed import Judged
from namedrop.training.recipe.mentions import Sources, is_film_dev
from namedrop.training.recipe.swaps import with_swapped_names
from namedrop.training.recipe.verdicts import truth

_WRITTEN_WEIGHT = 0.5
_SWAPS = 8


def other_verdicts(sources: Sources, seed: int) -> Iterator[Judged]:
    """Yield names used both ways, and film tweets under a whole gazetteer. No encoder has learned from them."""
    groups = read_written("dev")
    for group in groups:
        yield from _judged("written", Catalog([group.name], type=group.kind), group.posts, None, _WRITTEN_WEIGHT)
    films = Catalog(film_gazetteer(sources.data))
    reserved = reserved_posts(sources.data)
    posts = [
        post
        for post in read_corpus(sources.data, "films", "train")
        if is_film_dev(post) and letters(post.text) not in reserved
    ]
    yield from _judged("film tweets", films, posts, ("WORK",), 1)
    # Those posts have few films, all of which the encoder has seen, and none is an everyday word.
    rng = random.Random(seed)
    recent = [entry.name for entry in sources.catalogs["film"] if entry.year and entry.year > 2015]
    titles = [group.name for group in groups if group[:2] == ("film", "en")]
    titles += rng.sample(recent, 4 * len(titles))
    films.add(*titles, type="film")
    swapped = [with_swapped_names(post, {"film": titles}, rng) for post in posts * _SWAPS if post.spans]
    yield from _judged("film tweets, other titles", films, swapped, ("WORK",), 1)


def _judged(
    source: str, catalog: Catalog, examples: Sequence[Example], labelled: tuple[str, ...] | None, weight: float
) -> Iterator[Judged]:
    matcher = catalog.matcher()
    for position, (tokens, candidates) in matcher.candidates([example.text for example in examples]).items():
        answers = [truth(examples[position], tokens, candidate, labelled) for candidate in candidates]
        weights = [weight * (answer is not None) for answer in answers]
        yield Judged(source, Query(tokens, candidates, None, matcher), answers, weights)
