"""Which Jetstream to connect to next, and when to give up."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

from namedrop.errors import NamedropError
from namedrop.posts.platforms.bluesky import POSTS

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 60.0  # seconds
_JITTER = (0.5, 1)  # the range of the random share of a pause that is waited


@dataclass
class Host:
    """A Jetstream address, and its backoff after failures."""

    url: str
    ready_at: float = 0
    """When it may be tried again, by the monotonic clock."""
    pause: float = 0
    fatal_error: str | None = None
    """An error that waiting is unlikely to fix."""

    @property
    def name(self) -> str:
        """Its host and port, without any password."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def may_be_quiet(self) -> bool:
        """Whether its address asks for chosen accounts only, which may post nothing for days."""
        return any(key in ("wantedDids", "dids") for key, _ in parse_qsl(urlsplit(self.url).query))

    def address(self, cursor: int | None) -> str:
        """Build the address that asks for posts from `cursor`: a sequence number, a time, or None for now."""
        parts = urlsplit(self.url)
        # Version 2 refuses version 1's name for the filter.
        ours = {"collections" if "/xrpc/" in parts.path else "wantedCollections": POSTS}
        if cursor is not None:
            ours["cursor"] = str(cursor)
        query = dict.fromkeys((key, value) for key, value in parse_qsl(parts.query) if key not in ours)
        return parts._replace(query=urlencode([*query, *ours.items()])).geturl()


class Hosts:
    """The hosts to choose from. One that fails gets a pause that doubles each time, while the others are tried."""

    def __init__(self, urls: Sequence[str], last_used: str | None) -> None:
        for url in urls:
            _check(url)
        # The host of the last run comes first, since only it can resume by sequence number.
        self._hosts = sorted(map(Host, urls), key=lambda host: host.name != last_used)

    def next(self) -> Host:
        """Return the host whose pause ends first."""
        return min(self._hosts, key=lambda host: host.ready_at)

    def note_progress(self, host: Host) -> None:
        """Forget earlier errors, now that a host has sent new events."""
        host.pause = 0
        for each in self._hosts:
            each.fatal_error = None

    def note_failure(self, host: Host, wait_asked: float = 0, fatal_error: str | None = None) -> None:
        """Pause a host. If every host now has a fatal error, raise a `NamedropError` that lists them."""
        host.pause = min(2 * host.pause or FIRST_PAUSE, LONGEST_PAUSE)
        host.ready_at = time.monotonic() + max(wait_asked, host.pause * random.uniform(*_JITTER))
        host.fatal_error = fatal_error
        if all(each.fatal_error for each in self._hosts):
            causes = "; ".join(f"{each.name} {each.fatal_error}" for each in self._hosts)
            raise NamedropError(f"no Jetstream works ({causes}): try later, or pass another --url")


def _check(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("ws", "wss") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:
        raise NamedropError(f"{url!r} is not a WebSocket address: pass one that starts with wss://")
