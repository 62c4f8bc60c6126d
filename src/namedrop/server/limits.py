"""The service's limits, and the errors for requests that exceed them."""

from typing import NamedTuple

from starlette.exceptions import HTTPException


class Limits(NamedTuple):
    """The limits on one request, and on all waiting requests together."""

    body_bytes: int = 8_000_000
    body_seconds: float = 60
    batch_posts: int = 10_000
    open_requests: int = 1_000
    open_bytes: int = 64_000_000
    """The bodies of all the requests that have no answer yet."""
    queued_posts: int = 40_000


def too_large(what: str) -> HTTPException:
    """Return the 413 error for a request that must be split."""
    return HTTPException(413, f"{what}: split it, and send the parts one by one")


def too_busy(what: str) -> HTTPException:
    """Return the 429 error for a request that can be sent again later."""
    return HTTPException(429, f"{what}: send fewer at once, and try again in a second", {"Retry-After": "1"})
