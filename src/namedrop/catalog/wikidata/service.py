"""A client of the Wikidata Query Service that follows its rules.

It says who is asking, sends one query at a time, and stops for as long as a 429 answer says.
The service may run Blazegraph or QLever, which each have their own ways to give up on a query.
"""

import gzip
import logging
import re
import zlib
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead
from importlib.metadata import version
from time import sleep, time
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import orjson
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from namedrop.errors import NamedropError

Row = dict[str, dict[str, str]]

ATTEMPTS = 5
LONGEST_WAIT = 900
"""In seconds. A longer Retry-After ends the fetch."""

MAX_ANSWER_BYTES = 128 << 20

_TIMEOUT_SECONDS = 75  # the service ends a query itself after 60 seconds
_WAIT_WHEN_THROTTLED = 60  # what its operators ask for if Retry-After is missing
_BACKOFF = wait_exponential(multiplier=2)  # 2, 4, 8 and 16 seconds

_FAILED_MIDWAY = (b"java.util.concurrent.TimeoutException", b"!!!!>>#")
"""What Blazegraph and QLever append to results that have begun to stream with status 200."""

_GAVE_UP = re.compile(rb"TimeoutException|timed out|was cancel|Tried to allocate", re.IGNORECASE)
"""In an error's body: the query ran out of time or of memory. QLever sends the first as a 429."""

_log = logging.getLogger(__name__)


class QueryTooLargeError(Exception):
    """The query ran out of time, or its answer out of room. Asking again would not help."""


class _TemporaryError(Exception):
    """A failure that another attempt may not meet. `wait` is the pause that the service asked for, in seconds."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class _CutShortError(_TemporaryError):
    """The answer broke off. A network can do that once, and QLever does it whenever time runs out in mid-reply."""


class QueryService:
    """A SPARQL endpoint. `contact` goes in the User-Agent, as Wikidata requires."""

    def __init__(self, endpoint: str, contact: str) -> None:
        if not endpoint.startswith(("https://", "http://")):
            raise NamedropError(f"{endpoint!r} is not a web address: pass one that starts with https://")
        if not (contact.isascii() and contact.isprintable() and any(mark in contact for mark in ("@", "://", "User:"))):
            raise NamedropError(f"Wikidata asks for a contact, and {contact!r} is none: pass an email address or a URL")
        self._endpoint = endpoint
        self._headers = {
            "User-Agent": f"namedrop-bot/{version('namedrop')} ({contact})",
            "Accept": "application/sparql-results+json",
            "Accept-Encoding": "gzip",
        }

    def select(self, query: str) -> list[Row]:
        """Run a query and return its rows, retrying after temporary errors.

        Raises:
            QueryTooLargeError: If only a smaller query can succeed.
        """
        was_cut = False

        def attempt() -> list[Row]:
            nonlocal was_cut
            try:
                return _rows(self._get(query))
            except _CutShortError as error:
                if was_cut:
                    raise QueryTooLargeError from error
                was_cut = True
                raise

        retrying = Retrying(
            retry=retry_if_exception_type(_TemporaryError),
            stop=stop_after_attempt(ATTEMPTS),
            wait=_seconds_to_wait,
            before_sleep=_log_retry,
            sleep=sleep,
            reraise=True,
        )
        try:
            return retrying(attempt)
        except _TemporaryError as error:
            raise NamedropError(f"{self._endpoint} failed {ATTEMPTS} times ({error}): try later") from error

    def _get(self, query: str) -> bytes:
        address = self._endpoint + ("&" if "?" in self._endpoint else "?") + urlencode({"query": query})
        try:
            try:
                response = urlopen(Request(address, headers=self._headers), timeout=_TIMEOUT_SECONDS)
            except HTTPError as refusal:
                with refusal:
                    raise self._error_for(refusal) from None
            with response:
                return _body(response)
        except TimeoutError as error:  # urllib wraps a time-out in connecting, so this one was in answering
            raise QueryTooLargeError from error
        except ValueError as error:
            raise NamedropError(f"{self._endpoint!r} is not a usable web address ({error}): check it") from error
        except (OSError, HTTPException, zlib.error) as error:
            raise _TemporaryError(str(getattr(error, "reason", error))) from error

    def _error_for(self, refusal: HTTPError) -> Exception:
        """Return the error to raise for an HTTP error status. Its class says whether to retry, split or give up."""
        status, wait = refusal.code, _parse_retry_after(refusal.headers.get("Retry-After", ""))
        cause = f"HTTP {status}"
        is_outage = status in (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE)
        if not is_outage and (wait or 0) <= LONGEST_WAIT and _says_it_gave_up(refusal):
            if wait:
                sleep(wait)
            return QueryTooLargeError()
        if status < HTTPStatus.INTERNAL_SERVER_ERROR and status != HTTPStatus.TOO_MANY_REQUESTS:
            may_be_ban = status == HTTPStatus.FORBIDDEN
            advice = "check --contact, or wait a day if it was a ban" if may_be_ban else "check --endpoint"
            return NamedropError(f"{self._endpoint} refused the query ({cause}): {advice}")
        if wait is None:
            if status == HTTPStatus.GATEWAY_TIMEOUT:
                return QueryTooLargeError()
            if status == HTTPStatus.TOO_MANY_REQUESTS:
                wait = _WAIT_WHEN_THROTTLED
        elif wait > LONGEST_WAIT:
            return NamedropError(f"Wikidata asks for a pause of {wait / 60:.0f} minutes: try then")
        return _TemporaryError(cause, wait)


def _last_error(state: RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _seconds_to_wait(state: RetryCallState) -> float:
    """Return the pause that the service asked for, or else one that doubles with each attempt."""
    error = _last_error(state)
    return error.wait if isinstance(error, _TemporaryError) and error.wait is not None else _BACKOFF(state)


def _log_retry(state: RetryCallState) -> None:
    _log.warning("Waiting %.0f s to ask again (%s)", state.upcoming_sleep, _last_error(state))


def _says_it_gave_up(refusal: HTTPError) -> bool:
    try:
        return _GAVE_UP.search(_body(refusal)) is not None
    except (_CutShortError, OSError, zlib.error):  # the status and its Retry-After still count
        return False


def _body(response: HTTPResponse | HTTPError) -> bytes:
    is_compressed = response.headers.get("Content-Encoding") == "gzip"
    try:
        body = (gzip.GzipFile(fileobj=response) if is_compressed else response).read(MAX_ANSWER_BYTES + 1)
    except (IncompleteRead, EOFError, ConnectionError) as error:
        raise _CutShortError("the answer broke off") from error
    if len(body) > MAX_ANSWER_BYTES:
        raise QueryTooLargeError
    return body


def _rows(body: bytes) -> list[Row]:
    try:
        answer: Any = orjson.loads(body)
        return list(answer["results"]["bindings"])
    except (ValueError, LookupError, TypeError) as error:
        if any(mark in body for mark in _FAILED_MIDWAY):
            raise QueryTooLargeError from error
        if isinstance(error, ValueError) and body.lstrip().startswith(b"{"):
            raise _CutShortError("the answer broke off") from error
        raise _TemporaryError("the answer is not whole SPARQL results") from error


def _parse_retry_after(retry_after: str) -> float | None:
    """Return the seconds to wait. The header holds a number of seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    with suppress(ValueError):
        return max(parsedate_to_datetime(retry_after).timestamp() - time(), 0)
    return None
