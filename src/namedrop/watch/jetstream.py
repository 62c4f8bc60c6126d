"""One unbroken run of events from Bluesky's Jetstream, over hosts and connections that break.

Each event has a time, which any host can resume from, though only roughly. Newer hosts also give it a sequence number
(`seq`), which is exact, but means something only on the host that gave it.
"""

import logging
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus

from namedrop.errors import NamedropError
from namedrop.extras import needs_extra
from namedrop.watch.events import Cursor, Event, Gap, Malformed, parse_event
from namedrop.watch.hosts import Host, Hosts

with needs_extra("watch"):
    from websockets.exceptions import InvalidStatus, InvalidURI, WebSocketException
    from websockets.sync.client import ClientConnection, connect

REWIND = 5_000_000
"""In microseconds. Jetstream advises asking for a few seconds again, to miss nothing."""

MAX_EVENT_BYTES = 16 << 20

FIRST_SILENCE, LONGEST_SILENCE = 15.0, 60.0
"""The seconds to wait for a connection's first event, and for each later one."""

_BATCH_SECONDS = 0.1
_BATCH_EVENTS = 1024
_BATCH_BYTES = 4 << 20
_MAX_QUEUED_FRAMES = 256
_MAX_RETRY_AFTER_SECONDS = 3600
_TEMPORARY_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)

Batch = list[Event | Gap | Malformed]

_log = logging.getLogger(__name__)


class _SilenceError(Exception):
    """A host keeps the connection open, and sends nothing."""


class _UnknownSeqError(Exception):
    """A host cannot resume from the sequence number: that is too old, or the host has restarted its count."""


def follow(urls: Sequence[str], position: Cursor | None, stop: threading.Event) -> Generator[Batch, None, None]:
    """Yield events from `position`, or from now, until `stop` is set. Some come twice.

    Raises:
        NamedropError: If every host is silent or refuses, or if no events were arriving when `stop` was set.
    """
    yield from _Follower(urls, position, stop).batches()


class _Follower:
    def __init__(self, urls: Sequence[str], position: Cursor | None, stop: threading.Event) -> None:
        self._hosts = Hosts(urls, position.host if position else None)
        self._position, self._stop = position, stop
        self._last_heard: float | None = None

    def batches(self) -> Iterator[Batch]:
        """Yield batches of events until stopped, reconnecting after each failure."""
        host = self._hosts.next()
        cause = f"{host.name} sent nothing"
        while not self._stop.wait(max(host.ready_at - time.monotonic(), 0)):
            resumed_from = self._position
            try:
                yield from self._read(host)
            except _UnknownSeqError:
                self._position = self._position and self._position._replace(seq=None)
            except (OSError, WebSocketException, ValueError, _SilenceError) as error:
                # A refused certificate is an OSError and a ValueError, and can be temporary, as behind a login page.
                if isinstance(error, InvalidURI | ValueError) and not isinstance(error, OSError):
                    raise NamedropError(f"{host.url!r} is not a WebSocket address ({error}): check --url") from error
                cause = f"{host.name}: {error}"
                host = self._host_after(host, error, has_advanced=self._position is not resumed_from)
                wait = max(host.ready_at - time.monotonic(), 0)
                _log.warning("No connection (%s): trying %s in %.1f s", cause, host.name, wait)
        if self._last_heard is None or time.monotonic() - self._last_heard > LONGEST_SILENCE:
            raise NamedropError(f"no posts were arriving when the watch ended ({cause}): check the network and --url")

    def _host_after(self, host: Host, error: Exception, *, has_advanced: bool) -> Host:
        """Note a host's failure, and choose where to connect next."""
        if has_advanced:
            self._hosts.note_progress(host)
        if isinstance(error, InvalidStatus):
            status = error.response.status_code
            is_temporary = status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in _TEMPORARY_STATUSES
            self._hosts.note_failure(host, _retry_after(error), None if is_temporary else f"refused with HTTP {status}")
        elif isinstance(error, _SilenceError):
            self._hosts.note_failure(host, fatal_error=None if has_advanced else "connects but sends no new events")
        else:
            self._hosts.note_failure(host)
            if has_advanced:  # only the connection broke, and this host resumes most exactly
                return host
        return self._hosts.next()

    def _read(self, host: Host) -> Iterator[Batch]:
        """Yield the events of one connection."""
        start = self._position
        seq = start.seq if start and start.host == host.name else None
        # Asked for a time, a host may replay from up to an hour before it.
        earliest = start.time - REWIND if start and seq is None else None
        is_first = True
        with _connected(host, seq, earliest) as socket:
            for batch in self._arrivals(socket, host):
                events = [event for event in batch if isinstance(event, Event)]
                if start and events and is_first:
                    # A cursor that a host cannot serve is seldom refused: the replay just starts elsewhere.
                    if seq is not None and abs(events[0].time - start.time) > REWIND:
                        raise _UnknownSeqError
                    if seq is None and events[0].time > start.time:
                        batch.insert(0, Gap(start.time, events[0].time))
                    is_first = False
                for event in events:
                    if event.position.is_after(self._position):
                        self._position = event.position
                yield [item for item in batch if not (isinstance(item, Event) and item.time < (earliest or 0))]

    def _arrivals(self, socket: ClientConnection, host: Host) -> Iterator[Batch]:
        """Yield what arrives within a moment, together: the model is faster on a batch."""
        deadline = time.monotonic() + FIRST_SILENCE
        while not self._stop.is_set():
            messages, error = _receive(socket)
            batch: Batch = [event for message in messages if (event := parse_event(message, host.name))]
            if batch:
                yield batch
            has_events = any(isinstance(item, Event) for item in batch)
            if has_events or host.may_be_quiet:
                self._last_heard = time.monotonic()
                deadline = self._last_heard + LONGEST_SILENCE
            if error:
                raise error
            if time.monotonic() > deadline:
                raise _SilenceError("it sends nothing")


@contextmanager
def _connected(host: Host, seq: int | None, earliest: int | None) -> Iterator[ClientConnection]:
    address = host.address(earliest if seq is None else seq)
    try:
        with connect(address, max_size=MAX_EVENT_BYTES, max_queue=_MAX_QUEUED_FRAMES, close_timeout=1) as socket:
            yield socket
    except InvalidStatus as error:
        if seq is not None and error.response.status_code == HTTPStatus.BAD_REQUEST:  # version 2's CursorTooOld
            raise _UnknownSeqError from error
        raise


def _receive(socket: ClientConnection) -> tuple[list[bytes], WebSocketException | None]:
    """Collect a moment's messages, and the error that ended the connection, if any."""
    messages: list[bytes] = []
    size, deadline = 0, time.monotonic() + _BATCH_SECONDS
    try:
        while len(messages) < _BATCH_EVENTS and size < _BATCH_BYTES and (left := deadline - time.monotonic()) > 0:
            messages.append(socket.recv(left, decode=False))
            size += len(messages[-1])
    except TimeoutError:
        pass
    except WebSocketException as error:
        return messages, error
    return messages, None


def _retry_after(refusal: InvalidStatus) -> float:
    asked = refusal.response.headers.get_all("Retry-After")
    return min(float(asked[0]), _MAX_RETRY_AFTER_SECONDS) if asked and asked[0].isdecimal() else 0
