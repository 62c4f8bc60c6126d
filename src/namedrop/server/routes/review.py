"""The endpoints of the Review page. The response to a step holds all that the page shows next."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import MAX_NAME_LENGTH, MAX_YEAR
from namedrop.labels.repairs import LabelError
from namedrop.server.review.annotation import Action
from namedrop.server.review.queues import Order
from namedrop.server.review.review import Review, Revisited
from namedrop.server.review.store import entry_record
from namedrop.server.routes.bodies import new_router

_MAX_TYPE_LENGTH = 500

Scope = Annotated[str, Query(description="`all`, `catalog`, `type:TYPE` or `entry:ID`.")]


class Stretch(BaseModel):
    """A typed span of the post's text."""

    start: int = Field(description="In code points.")
    end: int
    type: str = Field(min_length=1, max_length=_MAX_TYPE_LENGTH)


class PickedEntry(BaseModel):
    """The entry that the user chose for a span."""

    id: str | None = Field(None, min_length=1, description="None for a name that the catalog lacks.")
    name: str = Field(pattern=r"[^\s\x1c-\x1f]", max_length=MAX_NAME_LENGTH)
    year: int | None = Field(None, ge=-MAX_YEAR, le=MAX_YEAR)


class StepRequest(BaseModel):
    """One action on a post, or on one of its spans."""

    post: str = Field(pattern=r"^[0-9]{1,12}-[0-9a-f]{8}$", description="The `key` of the post that is shown.")
    action: Action | Literal["complete", "pass"]
    span: Stretch | None = None
    entry: PickedEntry | None = Field(None, description="The entry that an added span names.")


def review_routes(review: Review, catalog: Callable[[], Catalog]) -> APIRouter:
    """Return the routes of a review. `catalog` gives the current catalog, for suggesting entries."""
    router = new_router("Review")

    @router.get("/review/options", summary="The files, scopes and types of the review")
    def options() -> dict[str, Any]:
        return review.options()

    @router.get("/review", summary="The next post to judge")
    def next_post(order: Order = "uncertain", scope: Scope = "all") -> dict[str, Any]:
        return review.view(order, scope)

    @router.post("/review", summary="Save a judgement")
    def judge(step: StepRequest, order: Order = "uncertain", scope: Scope = "all") -> dict[str, Any]:
        place = (step.span.start, step.span.end, step.span.type) if step.span else None
        entry = step.entry.model_dump(exclude_none=True) if step.entry else None
        try:
            review.judge(step.post, step.action, place, entry, near_misses=order == "missed")
        except LabelError as error:
            raise HTTPException(422, str(error)) from error
        return review.view(order, scope)

    @router.post("/review/undo", summary="Undo the last judgement")
    def undo(order: Order = "uncertain", scope: Scope = "all") -> dict[str, Any]:
        return review.undo(order, scope)

    @router.get("/review/revisit", summary="A post that was judged or skipped earlier")
    def revisit(
        among: Revisited, number: Annotated[int, Query(ge=0)] = 0, order: Order = "uncertain", scope: Scope = "all"
    ) -> dict[str, Any]:
        return review.revisit(order, scope, among, number)

    @router.get("/review/entries", summary="The entries that a span may name, likeliest first")
    def entries(q: Annotated[str, Query(max_length=MAX_NAME_LENGTH)]) -> dict[str, Any]:
        return {
            "entries": [entry_record(entry) | {"type": entry.type} for entry in review.picker.suggest(q, catalog())]
        }

    return router
