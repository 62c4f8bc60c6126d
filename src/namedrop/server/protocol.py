"""Bounds on a request's headers, which Uvicorn would wait for and collect without end."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

HEADER_SECONDS = 10.0
MAX_HEADER_BYTES = 1 << 20


class BoundedHttpProtocol(HttpToolsProtocol):
    """Closes a connection that brings no whole headers in time. From then on, `Gate` bounds the request."""

    _header_timer: asyncio.TimerHandle | None = None
    _header_bytes: int | None = None
    """How much has arrived of headers that are not yet whole."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        # Any byte cancels Uvicorn's own timer for an idle connection, even one of a body that was refused.
        if self.cycle is None or self.cycle.response_complete:
            self._start_timer()
        super().data_received(data)
        if self._header_bytes is not None:
            self._header_bytes += len(data)
            if self._header_bytes > MAX_HEADER_BYTES and not self.transport.is_closing():
                self.send_400_response(f"the headers are over {MAX_HEADER_BYTES:,} bytes: send posts in the body")

    def on_message_begin(self) -> None:
        self._header_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        self._stop_timer()
        super().on_headers_complete()

    def _start_timer(self) -> None:
        if self._header_timer is None:
            self._header_timer = self.loop.call_later(HEADER_SECONDS, self.transport.close)

    def _stop_timer(self) -> None:
        if self._header_timer is not None:
            self._header_timer.cancel()
            self._header_timer = None
