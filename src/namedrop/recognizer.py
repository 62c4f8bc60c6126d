"""The `Recognizer`, through which every interface turns posts into results."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from namedrop.catalog.catalog import Catalog, Names
from namedrop.errors import NamedropError
from namedrop.models.base import Model, Prediction, Query
from namedrop.models.folder import MANIFEST, load_model, locate_model
from namedrop.posts.post import MAX_POST_LENGTH, Post
from namedrop.resolve import (
    NEAR_MISS_SCORE,
    add_open_entities,
    choose_mentions,
    choose_near_misses,
    with_always_counted,
)
from namedrop.results.result import Entity, Explanation, Result
from namedrop.text.patterns import find_addresses, find_patterns
from namedrop.text.span import PATTERN_TYPES
from namedrop.text.tokens import Tokens

BATCH_POSTS = 2048
BATCH_CHARACTERS = 300_000

_Findings = tuple[tuple[Entity, ...], tuple[Explanation, ...] | None, tuple[Entity, ...]]
"""A result's entities, candidates and near misses."""


class Recognizer:
    """Tags open entities and finds a catalog's names. Threads may share one, and it can be pickled.

    Args:
        catalog: A `Catalog`, or names and entries to make one from.
        model: `default`, `accurate`, or a model's folder.
        threshold: The lowest score to keep, from 0 to 1. By default, the model's own.
        explain: Also return every catalog candidate, with its score, its reasons and its outcome.

    Example:
        films = Recognizer(Catalog(["Frozen", "Interstellar"], type="film"))
        result = films.tag("just watched Interstellar in Madrid")
    """

    def __init__(
        self,
        catalog: Catalog | Names = (),
        *,
        model: str | os.PathLike[str] = "default",
        threshold: float | None = None,
        explain: bool = False,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise NamedropError(f"threshold is {threshold}: pass a number from 0 to 1")
        self.catalog = catalog if isinstance(catalog, Catalog) else Catalog(catalog)
        self.threshold = threshold
        self.explain = explain
        self._source = model if model in ("default", "accurate") else locate_model(model)
        self._model = _open_model(self._source)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_model"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._model = _open_model(self._source)

    @property
    def types(self) -> tuple[str, ...]:
        """The open types that its model tags."""
        model = self._model
        return tuple(dict.fromkeys((*model.types, *(PATTERN_TYPES if model.uses_patterns else ()))))

    @property
    def mention_threshold(self) -> float:
        """The lowest score that a catalog mention needs."""
        return self._model.find_threshold if self.threshold is None else self.threshold

    def tag(self, post: str | Post) -> Result:
        """Return a result with every entity in a post, including the catalog mentions.

        Args:
            post: A text, or a `Post` if its id or date is known.

        Example:
            result = Recognizer().tag("lunch with Maria in Madrid")
            print([(entity.text, entity.type) for entity in result.entities])
        """
        return next(self.tag_many([post]))

    def find(self, post: str | Post) -> Result:
        """Return a result with only the catalog mentions in a post. They are the same ones that `tag` gives.

        Args:
            post: A text, or a `Post` if its id or date is known.

        Example:
            result = Recognizer(["Interstellar"]).find("just watched Interstellar")
            print([mention.entry.name for mention in result.entities])
        """
        return next(self.find_many([post]))

    def tag_many(self, posts: Iterable[str | Post], *, batch_size: int = BATCH_POSTS) -> Iterator[Result]:
        """Yield the result of `tag` for each post, lazily and in order.

        This is several times faster than calling `tag` for each.

        Args:
            posts: Texts or `Post` objects. One with no id gets its position, counted from 1.
            batch_size: How many posts to read ahead. Pass 1 if posts arrive slowly.

        Example:
            for result in recognizer.tag_many(read_posts("posts.csv")):
                print(result.post.id, result.entities)
        """
        return self._results(_checked(posts, batch_size), batch_size, tag=True)

    def find_many(self, posts: Iterable[str | Post], *, batch_size: int = BATCH_POSTS) -> Iterator[Result]:
        """Yield the result of `find` for each post, lazily and in order.

        This is several times faster than calling `find` for each.

        Args:
            posts: Texts or `Post` objects. One with no id gets its position, counted from 1.
            batch_size: How many posts to read ahead. Pass 1 if posts arrive slowly.

        Example:
            for result in recognizer.find_many(read_posts("posts.csv")):
                print(result.post.id, result.entities)
        """
        return self._results(_checked(posts, batch_size), batch_size, tag=False)

    def _results(self, posts: Iterable[str | Post], batch_size: int, *, tag: bool) -> Iterator[Result]:
        for batch in _batches(posts, batch_size):
            keys = [(post.text, post.created_at.year if post.created_at else None) for post in batch]
            distinct = list(dict.fromkeys(keys))  # reposts are read once
            findings = dict(zip(distinct, self._recognize(distinct, tag), strict=True))
            yield from [Result(post, *findings[key]) for post, key in zip(batch, keys, strict=True)]

    def _recognize(self, posts: Sequence[tuple[str, int | None]], tag: bool) -> list[_Findings]:
        """Match, score and resolve one batch of posts, each given as its text and year."""
        matcher = self.catalog.matcher()
        matched = matcher.candidates([text for text, _ in posts])
        years = [year for _, year in posts]
        queries = {number: Query(*found, years[number], matcher) for number, found in matched.items()}
        if tag:
            queries = {
                number: queries.get(number) or Query(Tokens(text), (), year)
                for number, (text, year) in enumerate(posts)
            }
        findings: list[_Findings] = [((), () if self.explain else None, ())] * len(posts)
        predictions = self._model.predict(list(queries.values()), tag=tag, explain=self.explain)
        for (number, query), prediction in zip(queries.items(), predictions, strict=True):
            findings[number] = self._resolve(query, prediction, tag)
        return findings

    def _resolve(self, query: Query, prediction: Prediction, tag: bool) -> _Findings:
        """Turn the model's prediction for one post into entities, explanations and near misses."""
        model, tokens = self._model, query.tokens
        entities: list[Entity] = []
        explanations: tuple[Explanation, ...] | None = () if self.explain else None
        near_misses: tuple[Entity, ...] = ()
        if prediction.scores:
            threshold = self.mention_threshold
            prediction = with_always_counted(query, prediction)
            best = max(prediction.scores)
            if self.explain or best >= min(threshold, NEAR_MISS_SCORE):
                addresses = find_addresses(tokens)
                if self.explain or best >= threshold:
                    entities, explanations = choose_mentions(
                        query, prediction, threshold, addresses, explain=self.explain
                    )
                near_misses = choose_near_misses(query, prediction.scores, threshold, entities, addresses)
        if tag:
            threshold = model.tag_threshold if self.threshold is None else self.threshold
            tagged = [span for span in prediction.spans if span.score >= threshold]
            patterns = (
                [span for span in find_patterns(tokens) if span.score >= threshold] if model.uses_patterns else []
            )
            if tagged or patterns:
                entities = add_open_entities(tokens.text, entities, tagged, patterns)
        return tuple(entities), explanations, near_misses


def _open_model(source: str | os.PathLike[str]) -> Model:
    """Return a loaded model. Recognizers share it for as long as its manifest is unchanged."""
    folder = locate_model(source)
    return _load_once(folder, (folder / MANIFEST).read_bytes() if (folder / MANIFEST).is_file() else b"")


@lru_cache(maxsize=2)
def _load_once(folder: Path, _manifest: bytes) -> Model:
    return load_model(folder)


def _checked(posts: Iterable[str | Post], batch_size: int) -> Iterable[str | Post]:
    if isinstance(posts, str | Post):
        raise NamedropError("this takes many posts: pass [post], or call tag or find for one")
    if batch_size < 1:
        raise NamedropError(f"batch_size is {batch_size}: pass 1 or more")
    return posts


def _batches(posts: Iterable[str | Post], size: int) -> Iterator[list[Post]]:
    """Check the posts, give each a string id, and yield them in batches that are limited in number and length."""
    batch: list[Post] = []
    characters = 0
    try:
        for position, given in enumerate(posts, 1):
            post = given if isinstance(given, Post) else Post(given, str(position))
            if not isinstance(post.text, str):
                raise NamedropError(f"post {position} is {type(post.text).__name__}, not text: pass a str or a Post")
            if len(post.text) > MAX_POST_LENGTH:
                raise NamedropError(f"post {position} is over {MAX_POST_LENGTH:,} characters: split it")
            batch.append(
                post if isinstance(post.id, str) else post._replace(id=str(position if post.id is None else post.id))
            )
            characters += len(post.text)
            if len(batch) >= size or characters >= BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
    except Exception:
        if batch:  # the posts before an error still get their results
            yield batch
        raise
    if batch:
        yield batch
