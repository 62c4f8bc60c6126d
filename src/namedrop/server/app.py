"""The web application."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.kinds import KINDS
from namedrop.errors import NamedropError
from namedrop.recognizer import Recognizer
from namedrop.server.batcher import Batcher
from namedrop.server.gate import Gate
from namedrop.server.limits import Limits
from namedrop.server.metrics import Metrics
from namedrop.server.review.review import Review
from namedrop.server.routes.bodies import new_router
from namedrop.server.routes.catalog import catalog_routes
from namedrop.server.routes.page import page_routes
from namedrop.server.routes.posts import post_routes
from namedrop.server.routes.review import review_routes
from namedrop.server.served_catalog import ServedCatalog

_LIST_CHECK_SECONDS = 1


def create_app(
    recognizers: Sequence[Recognizer],
    catalog: ServedCatalog,
    *,
    review: Review | None = None,
    token: str | None = None,
    limits: Limits = Limits(),  # noqa: B008
) -> FastAPI:
    """Create the application. It takes ownership of the `recognizers`, one for each worker thread."""
    metrics = Metrics()
    metrics.catalog_entries.set_function(lambda: len(catalog.current))
    batcher = Batcher(recognizers, limits.queued_posts, metrics)
    threshold, mention_threshold = recognizers[0].threshold, recognizers[0].mention_threshold

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        following = asyncio.create_task(_follow_lists(catalog))
        yield
        following.cancel()
        batcher.close()

    async def current_catalog() -> Catalog:
        if catalog.is_stale:
            await asyncio.to_thread(catalog.refresh)
        return catalog.current

    app: FastAPI = FastAPIOffline(
        title="namedrop",
        summary="Find who and what social media posts talk about.",
        version=version("namedrop"),
        lifespan=lifespan,
        redoc_url=None,
        static_url="/swagger",
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True},
    )
    app.add_middleware(Gate, token=token, limits=limits, metrics=metrics)

    @app.exception_handler(NamedropError)
    async def file_error(_: Request, error: NamedropError) -> Response:
        return JSONResponse({"detail": str(error)}, 503)

    @app.get("/health", tags=["Service"], summary="Whether the service is ready")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    service = new_router("Service")

    @service.get("/settings", summary="What the service was started with")
    async def settings() -> dict[str, Any]:
        return {
            "version": app.version,
            "mention_threshold": mention_threshold,
            "kind": catalog.kind,
            "kinds": KINDS,
            "saved_in": str(catalog.path),
            "has_lists": catalog.has_lists,
            "review": review is not None,
        }

    @service.get("/metrics", summary="Prometheus metrics", response_class=Response)
    async def prometheus() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    routers = [post_routes(batcher, current_catalog, threshold, limits), catalog_routes(catalog), service]
    if review:
        routers.append(review_routes(review, lambda: catalog.current))
    # The gate checks the token. This only gives /docs a place to enter it.
    token_field = [Depends(HTTPBearer(auto_error=False))] if token else []
    for router in routers:
        app.include_router(router, dependencies=token_field)
    app.include_router(page_routes())
    return app


async def _follow_lists(catalog: ServedCatalog) -> None:
    while True:
        await asyncio.sleep(_LIST_CHECK_SECONDS)
        await asyncio.to_thread(catalog.follow_lists)
