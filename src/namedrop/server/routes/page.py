"""The web page's files."""

from pathlib import Path

from fastapi import APIRouter, Response
from starlette.exceptions import HTTPException

_PAGE_FOLDER = Path(__file__).parents[1] / "page"
_REPORT_FOLDER = Path(__file__).parents[2] / "reports" / "page"
"""The page builds on the report's styles and its DOM helpers."""

# Windows can have wrong media types in its registry, so they are not looked up.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def page_routes() -> APIRouter:
    """Return the routes that serve the page. Its files are read once, here."""
    router = APIRouter(include_in_schema=False)
    paths = [_REPORT_FOLDER / "report.css", _REPORT_FOLDER / "draw.js", *_PAGE_FOLDER.iterdir()]
    files = {path.name: (path.read_bytes(), _MEDIA_TYPES[path.suffix]) for path in paths if path.suffix in _MEDIA_TYPES}

    @router.get("/page/{name}")
    async def file(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        content, media_type = files[name]
        return Response(content, media_type=media_type)

    @router.get("/")
    async def index() -> Response:
        return await file("index.html")

    return router
