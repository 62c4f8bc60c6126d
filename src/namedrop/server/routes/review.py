"""What the Review page asks. Every answer is all that the page shows next."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from namedrop.labels.repairs import LabelError
from namedrop.server.review.review import Order, Review
from namedrop.server.review.sheet import Action
from namedrop.server.routes.bodies import new_router

Scope = Annotated[str, Query(description="`all`, `catalog`, `type:TYPE` or `entry:ID`.")]


class Stretch(BaseModel):
    start: int = Field(description="In code points.")
    end: int
    type: str = Field(min_length=1, max_length=500)


class Step(BaseModel):
    post: str = Field(pattern=r"^[0-9]{1,12}-[0-9a-f]{8}$", description="The `key` of the post on show.")
    action: Action | Literal["complete", "pass"]
    span: Stretch | None = None


def review_routes(review: Review) -> APIRouter:
    router = new_router("Review")

    @router.get("/review/options", summary="The files, scopes and types of the review")
    def options() -> dict[str, Any]:
        return review.options()

    @router.get("/review", summary="The next post to judge")
    def next_post(order: Order = "uncertain", scope: Scope = "all") -> dict[str, Any]:
        return review.view(order, scope)

    @router.post("/review", summary="Save a judgement")
    def judge(step: Step, order: Order = "uncertain", scope: Scope = "all") -> dict[str, Any]:
        try:
            review.judge(
                step.post, step.action, (step.span.start, step.span.end, step.span.type) if step.span else None
            )
        except LabelError as error:
            raise HTTPException(422, str(error)) from error
        return review.view(order, scope)

    @router.post("/review/undo", summary="Take back the last judgement")
    def undo(order: Order = "uncertain", scope: Scope = "all") -> dict[str, Any]:
        return review.view(order, scope, review.undo())

    return router
