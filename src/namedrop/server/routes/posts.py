"""Tag and find, for one post or a batch."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from namedrop.catalog.catalog import Catalog
from namedrop.posts.post import MAX_POST_LENGTH, Post
from namedrop.server.batcher import Batcher, BatchKey
from namedrop.server.limits import Limits, too_large
from namedrop.server.routes.bodies import json_response, new_router
from namedrop.tables.dates import parse_time

_EXAMPLE: dict[str, Any] = {"id": "17", "text": "saw #dunepart2 in Madrid", "created_at": "2024-03-02T21:10:00Z"}

Threshold = Annotated[float | None, Query(ge=0, le=1, description="The lowest score to keep.")]
Explain = Annotated[bool, Query(description="Also return every catalog candidate, and what became of it.")]


def _as_time(value: Any) -> datetime | None:
    try:
        return parse_time(value)
    except ValueError:
        raise ValueError("it is no clear date, such as 2024-03-02T21:10:00Z") from None


class PostIn(BaseModel):
    """A post. Other fields come back under `meta`."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, json_schema_extra={"examples": [_EXAMPLE]})

    text: str
    id: str | None = Field(None, description="By default, the post's position in its request, from 1.")
    created_at: Annotated[datetime | None, BeforeValidator(_as_time)] = None
    lang: str | None = None
    author: str | None = None
    repost: bool | None = None
    meta: dict[str, Any] | None = None

    def as_post(self, position: int) -> Post:
        """Convert it to a `Post`. Its `position` in the request, from 1, is the default id."""
        if len(self.text) > MAX_POST_LENGTH:
            raise too_large(f"post {position} is over {MAX_POST_LENGTH:,} characters")
        meta = {**(self.meta or {}), **(self.model_extra or {})}
        return Post(self.text, self.id or str(position), self.created_at, self.lang, self.author, self.repost, meta)


class NamedEntry(BaseModel):
    """The catalog entry that a mention names."""

    id: str
    name: str
    type: str | None = Field(None, description="Only among `alternatives`.")
    year: int | None = None
    meta: dict[str, Any] | None = None


class Entity(BaseModel):
    """A typed span of a post. A catalog mention also has a `match` and an `entry`."""

    start: int = Field(description="In code points, so JavaScript needs `Array.from(text)`.")
    end: int
    text: str
    type: str
    score: float
    match: str | None = Field(None, description="How a catalog mention fits its entry.")
    entry: NamedEntry | None = None
    alternatives: list[NamedEntry] = []


class Candidate(Entity):
    """A catalog candidate, and why it was accepted or rejected."""

    outcome: Literal["accepted", "low score", "overlap", "in address"]
    reasons_for: list[str] = Field(description="What raised its score, in plain words and strongest first.")
    reasons_against: list[str] = Field(description="What lowered it.")


class Record(PostIn):
    """The record that the command writes."""

    model_config = ConfigDict(extra="ignore", json_schema_extra=None)

    entities: list[Entity]
    candidates: list[Candidate] | None = Field(None, description="Only with `explain`.")


class Records(BaseModel):
    """The records of a batch."""

    results: list[Record] = Field(description="In the order of the posts.")


def post_routes(
    batcher: Batcher, catalog: Callable[[], Awaitable[Catalog]], default_threshold: float | None, limits: Limits
) -> APIRouter:
    """Return the routes for `tag` and `find`. `catalog` gives the current catalog for each request."""
    router = new_router("Posts")

    class Batch(BaseModel):
        posts: list[Annotated[PostIn, BeforeValidator(lambda post: {"text": post} if isinstance(post, str) else post)]]
        """Each is an object, or only its text."""

        model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

        @model_validator(mode="before")
        @classmethod
        def _check_length(cls, body: Any) -> Any:
            if isinstance(posts := body.get("posts"), list) and len(posts) > limits.batch_posts:
                raise too_large(f"the batch is over {limits.batch_posts:,} posts")
            return body

    def add_routes(task: str, what: str) -> None:
        async def read(given: Sequence[PostIn], threshold: float | None, explain: bool) -> list[bytes]:
            posts = [post.as_post(position) for position, post in enumerate(given, 1)]
            threshold = default_threshold if threshold is None else threshold
            return await batcher.read(posts, BatchKey(task, await catalog(), threshold, explain))

        @router.post(f"/{task}", response_model=Record, summary=f"{what} in a post", operation_id=task)
        async def one(post: PostIn, threshold: Threshold = None, explain: Explain = False) -> Response:
            return json_response((await read([post], threshold, explain))[0])

        @router.post(f"/{task}/batch", response_model=Records, summary=f"{what} in posts", operation_id=f"{task}_many")
        async def many(batch: Batch, threshold: Threshold = None, explain: Explain = False) -> Response:
            return json_response(b'{"results":[%b]}' % b",".join(await read(batch.posts, threshold, explain)))

    add_routes("tag", "Every entity")
    add_routes("find", "The catalog mentions")
    return router
