"""Limits on a request's headers. Uvicorn alone would wait for them, and collect them, forever."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

HEADER_SECONDS = 10.0
MAX_HEADER_BYTES = 1 << 20


class BoundedHttpProtocol(HttpToolsProtocol):
    """Closes a connection whose headers are too slow or too large. After the headers, `Gate` limits the request."""

    _header_timer: asyncio.TimerHandle | None = None
    _header_bytes: int | None = None
    """The bytes received so far, while the headers are incomplete."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        """Start the timer for the first request's headers."""
        super().connection_made(transport)
        self._start_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        """Cancel the timer."""
        self._stop_timer()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        """Parse the bytes, and answer 400 if the headers have grown too large."""
        # Any byte cancels Uvicorn's own timer for an idle connection, even one of a body that was refused.
        if self.cycle is None or self.cycle.response_complete:
            self._start_timer()
        super().data_received(data)
        if self._header_bytes is not None:
            self._header_bytes += len(data)
            if self._header_bytes > MAX_HEADER_BYTES and not self.transport.is_closing():
                self.send_400_response(f"the headers are over {MAX_HEADER_BYTES:,} bytes: send posts in the body")

    def on_message_begin(self) -> None:
        """Start to count the header bytes of a new request."""
        self._header_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        """Stop the count and the timer."""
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
