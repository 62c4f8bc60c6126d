"""Read request bodies as namedrop reads any JSON, and report an error in one as a single line."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from namedrop.results.json_lines import to_json
from namedrop.tables.json_values import read_json_lines
from namedrop.tables.record import Unreadable

_MAX_FIELD_NAME_SHOWN = 40


class Fault(BaseModel):
    """One line with the cause and the fix."""

    detail: str


def new_router(tag: str) -> APIRouter:
    """Return a router whose routes use namedrop's JSON reader. `tag` is its heading in /docs."""
    return APIRouter(
        tags=[tag], route_class=_JsonRoute, responses={"4XX": {"model": Fault, "description": "Refused, and why."}}
    )


def json_response(value: Any) -> Response:
    """Return a value, or bytes that are JSON already, as a response. FastAPI's encoder is slow on users' own fields."""
    return Response(value if isinstance(value, bytes) else to_json(value), media_type="application/json")


class _JsonRequest(Request):
    async def json(self) -> Any:
        """Parse the body as a file's line is parsed: refuse deep nesting, and repair unpaired surrogates."""
        try:
            _, value, raw = next(read_json_lines(iter([(await self.body()).decode("utf-8-sig")])), (0, None, None))
        except UnicodeDecodeError:
            raise HTTPException(400, "the body is not UTF-8: encode it as UTF-8") from None
        if isinstance(value, Unreadable):
            raise HTTPException(400, f"the body cannot be read, as {value}: send one JSON object")
        if raw is None or not isinstance(value, dict):
            raise HTTPException(422, "the body is not a JSON object: see /docs for its fields")
        return value


class _JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_json(request: Request) -> Response:
            media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
            if self.body_field and media_type != "application/json":
                raise HTTPException(415, 'the body is not marked as JSON: send "Content-Type: application/json"')
            try:
                return await handle(_JsonRequest(request.scope, request.receive))
            except RequestValidationError as error:
                raise HTTPException(422, _first_problem(error)) from None

        return handle_json


def _first_problem(error: RequestValidationError) -> str:
    first = error.errors()[0]
    field = ".".join(str(part)[:_MAX_FIELD_NAME_SHOWN] for part in first["loc"])
    cause = first["msg"].removeprefix("Value error, ")
    return f"{field}: {cause[:1].lower()}{cause[1:]}: see /docs"
