"""One unbroken run of events from Bluesky's Jetstream, over connections that break."""

import logging
import random
import threading
import time
from collections.abc import Generator, Iterator
from http import HTTPStatus
from urllib.parse import parse_qsl, urlencode, urlsplit

from namedrop.errors import NamedropError
from namedrop.extras import needs_extra
from namedrop.stream.events import POSTS, Event, Gap, Malformed, parse_event

with needs_extra("watch"):
    from websockets.exceptions import InvalidStatus, InvalidURI, WebSocketException
    from websockets.sync.client import ClientConnection, connect

REWIND = 5_000_000
"""In microseconds. Jetstream advises asking for a few seconds again, to miss nothing."""

MAX_EVENT_BYTES = 16 << 20
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 60.0
LONGEST_SILENCE = 60.0

_BATCH_SECONDS = 0.1
_BATCH_EVENTS = 1024
_BATCH_BYTES = 4 << 20

Batch = list[Event | Gap | Malformed]

_log = logging.getLogger(__name__)


def follow(url: str, cursor: int | None, stop: threading.Event) -> Generator[Batch, None, None]:
    """Events from a little before `cursor`, or from now, until `stop` is set. Some come twice."""
    pause = FIRST_PAUSE
    while not stop.is_set():
        resumed_from = cursor
        try:
            with connect(_address(url, cursor), max_size=MAX_EVENT_BYTES, max_queue=256, close_timeout=1) as socket:
                awaited = cursor
                for messages in _messages(socket, stop):
                    batch: Batch = [event for message in messages if (event := parse_event(message))]
                    if times := [event.time for event in batch if isinstance(event, Event)]:
                        # A cursor that is too old is not refused: the replay just starts later.
                        if awaited is not None and times[0] > awaited:
                            batch.insert(0, Gap(awaited, times[0]))
                        awaited, cursor = None, max(cursor or 0, *times)
                    yield batch
        except (OSError, WebSocketException, ValueError) as error:
            # A refused certificate is an OSError and a ValueError, and can pass, as on a network with a login page.
            if isinstance(error, InvalidURI | ValueError) and not isinstance(error, OSError):
                raise NamedropError(f"{url!r} is not a WebSocket address: pass one that starts with wss://") from error
            if cursor != resumed_from:
                pause = FIRST_PAUSE
            wait = max(_wait_asked(url, error), pause * random.uniform(0.5, 1))
            _log.warning("No connection (%s): trying again in %.1f s", error, wait)
            stop.wait(wait)
            pause = min(2 * pause, LONGEST_PAUSE)


def _address(url: str, cursor: int | None) -> str:
    parts = urlsplit(url)
    # Version 2 refuses version 1's name for the filter. Both take a time as the cursor.
    ours = {"collections" if "/xrpc/" in parts.path else "wantedCollections": POSTS}
    if cursor is not None:
        ours["cursor"] = str(cursor - REWIND)
    query = dict.fromkeys(pair for pair in parse_qsl(parts.query) if pair[0] not in ours)
    return parts._replace(query=urlencode([*query, *ours.items()])).geturl()


def _messages(socket: ClientConnection, stop: threading.Event) -> Iterator[list[bytes]]:
    """What arrives within a moment, together: the model is faster on a batch."""
    heard = time.monotonic()
    while not stop.is_set():
        messages: list[bytes] = []
        size, deadline = 0, time.monotonic() + _BATCH_SECONDS
        try:
            while len(messages) < _BATCH_EVENTS and size < _BATCH_BYTES and (left := deadline - time.monotonic()) > 0:
                messages.append(socket.recv(left, decode=False))
                size += len(messages[-1])
        except TimeoutError:
            pass
        except WebSocketException:
            yield messages
            raise
        if messages:
            yield messages
            heard = time.monotonic()
        elif time.monotonic() - heard > LONGEST_SILENCE:
            raise TimeoutError("the stream has gone silent")


def _wait_asked(url: str, error: Exception) -> float:
    """The seconds that a refusal asks for. One that waiting cannot mend is an error."""
    if not isinstance(error, InvalidStatus):
        return 0
    status = error.response.status_code
    if status < HTTPStatus.INTERNAL_SERVER_ERROR and status not in (408, 429):
        raise NamedropError(f"{url} refused the connection (HTTP {status}): check --url") from error
    asked = error.response.headers.get_all("Retry-After")
    return min(float(asked[0]), 3600) if asked and asked[0].isdecimal() else 0
