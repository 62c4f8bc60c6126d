"""Which Jetstream to connect to next, and when to give up."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

from namedrop.errors import NamedropError
from namedrop.posts.platforms.bluesky import POSTS

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 60.0


@dataclass
class Host:
    url: str
    ready_at: float = 0
    """When it may be tried again, by the monotonic clock."""
    pause: float = 0
    dead_because: str | None = None
    """A fault that waiting is unlikely to fix."""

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
        query = dict.fromkeys(pair for pair in parse_qsl(parts.query) if pair[0] not in ours)
        return parts._replace(query=urlencode([*query, *ours.items()])).geturl()


class Hosts:
    """A host that fails rests for a pause that doubles each time. Meanwhile the others are tried, in order."""

    def __init__(self, urls: Sequence[str], last_used: str | None) -> None:
        for url in urls:
            _check(url)
        # The host of the last run comes first, since only it can resume by sequence number.
        self._hosts = sorted(map(Host, urls), key=lambda host: host.name != last_used)

    def next(self) -> Host:
        """Pick the host whose rest ends first."""
        return min(self._hosts, key=lambda host: host.ready_at)

    def note_progress(self, host: Host) -> None:
        """Forget earlier faults, now that a host has sent new events."""
        host.pause = 0
        for each in self._hosts:
            each.dead_because = None

    def note_failure(self, host: Host, wait_asked: float = 0, dead_because: str | None = None) -> None:
        """Rest a host. If all of them are now dead, raise an error that gives each one's fault."""
        host.pause = min(2 * host.pause or FIRST_PAUSE, LONGEST_PAUSE)
        host.ready_at = time.monotonic() + max(wait_asked, host.pause * random.uniform(0.5, 1))
        host.dead_because = dead_because
        if all(each.dead_because for each in self._hosts):
            causes = "; ".join(f"{each.name} {each.dead_because}" for each in self._hosts)
            raise NamedropError(f"no Jetstream works ({causes}): try later, or pass another --url")


def _check(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("ws", "wss") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:
        raise NamedropError(f"{url!r} is not a WebSocket address: pass one that starts with wss://")
