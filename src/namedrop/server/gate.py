"""The middleware that every request passes through."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from namedrop.server.access import check_request
from namedrop.server.limits import Limits, too_busy, too_large
from namedrop.server.metrics import Metrics

_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_SWAGGER_POLICY = _POLICY + "; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}


class Gate:
    """Checks access and limits, adds security headers, and records metrics."""

    def __init__(self, app: ASGIApp, token: str | None, limits: Limits, metrics: Metrics) -> None:
        self._app, self._token, self._limits, self._metrics = app, token, limits, metrics
        self._open_requests = self._open_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, status = time.perf_counter(), 500

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                policy = _SWAGGER_POLICY if scope["path"] == "/docs" else _POLICY
                MutableHeaders(scope=message).update({**_HEADERS, "Content-Security-Policy": policy})
            await send(message)

        try:
            headers = Headers(scope=scope)
            check_request(scope["path"], headers, self._token)
            self._check_size(int(headers.get("content-length", 0)))
            with self._admitted(scope["path"], receive) as limited_receive:
                await self._app(scope, limited_receive, send_with_headers)
        except HTTPException as refusal:
            response = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await response(scope, receive, send_with_headers)
        finally:
            route = getattr(scope.get("route"), "path", "other")
            self._metrics.record_request(route, status, time.perf_counter() - began)

    def _check_size(self, size: int) -> None:
        if size > self._limits.body_bytes:
            raise too_large(f"the body is over {self._limits.body_bytes:,} bytes")

    @contextmanager
    def _admitted(self, path: str, receive: Receive) -> Iterator[Receive]:
        """Count a request and its body until it is answered, and yield a `receive` that enforces the limits.

        The size of a chunked body is known only as it arrives.
        """
        limits, size, has_ended = self._limits, 0, False
        # A busy service is still alive, and must be able to say how busy.
        if self._open_requests >= limits.open_requests and path not in ("/health", "/metrics"):
            raise too_busy(f"{limits.open_requests:,} requests are waiting")
        deadline = asyncio.get_running_loop().time() + limits.body_seconds

        async def limited_receive() -> Message:
            nonlocal size, has_ended
            try:
                async with asyncio.timeout_at(None if has_ended else deadline):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, f"the body took over {limits.body_seconds:g} seconds: send it again") from None
            has_ended = not message.get("more_body")
            arrived = len(message.get("body", b""))
            size += arrived
            self._open_bytes += arrived
            self._check_size(size)
            if arrived and self._open_bytes > limits.open_bytes:
                raise too_busy(f"requests of {limits.open_bytes:,} bytes in all are waiting")
            return message

        self._open_requests += 1
        try:
            yield limited_receive
        finally:
            self._open_requests -= 1
            self._open_bytes -= size
