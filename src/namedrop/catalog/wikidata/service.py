"""A client of the Wikidata Query Service that keeps its rules.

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

from namedrop.errors import NamedropError

Row = dict[str, dict[str, str]]

ATTEMPTS = 5
LONGEST_WAIT = 900
"""In seconds. A longer Retry-After ends the fetch."""

MAX_ANSWER_BYTES = 128 << 20

_PATIENCE = 75  # the service ends a query itself after 60 seconds
_WAIT_WHEN_THROTTLED = 60  # what its operators ask for if Retry-After is missing

_FAILED_MIDWAY = (b"java.util.concurrent.TimeoutException", b"!!!!>>#")
"""What Blazegraph and QLever append to results that have begun to stream with status 200."""

_GAVE_UP = re.compile(rb"TimeoutException|timed out|was cancel|Tried to allocate", re.IGNORECASE)
"""In an error's body: the query ran out of time or of memory. QLever sends the first as a 429."""

_log = logging.getLogger(__name__)


class QueryTooLargeError(Exception):
    """The query ran out of time, or its answer out of room. Asking again would not help."""


class _PassingFaultError(Exception):
    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class _CutShortError(_PassingFaultError):
    """The answer broke off. A network can do that once, and QLever does it whenever time runs out in mid-reply."""


class QueryService:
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
        """Run a query, and try again after faults that can pass.

        Raises:
            QueryTooLargeError: If only a smaller query can succeed.
        """
        attempt, was_cut = 1, False
        while True:
            try:
                return _rows(self._get(query))
            except _PassingFaultError as fault:
                if isinstance(fault, _CutShortError):
                    if was_cut:
                        raise QueryTooLargeError from fault
                    was_cut = True
                wait = 2.0**attempt if fault.wait is None else fault.wait
                if wait > LONGEST_WAIT:
                    raise NamedropError(f"Wikidata asks for a pause of {wait / 60:.0f} minutes: try then") from fault
                if attempt == ATTEMPTS:
                    raise NamedropError(f"{self._endpoint} failed {attempt} times ({fault}): try later") from fault
                _log.warning("Waiting %.0f s to ask again (%s)", wait, fault)
                sleep(wait)
                attempt += 1

    def _get(self, query: str) -> bytes:
        address = self._endpoint + ("&" if "?" in self._endpoint else "?") + urlencode({"query": query})
        try:
            try:
                response = urlopen(Request(address, headers=self._headers), timeout=_PATIENCE)
            except HTTPError as refusal:
                with refusal:
                    raise self._fault_for(refusal) from None
            with response:
                return _body(response)
        except TimeoutError as error:  # urllib wraps a time-out in connecting, so this one was in answering
            raise QueryTooLargeError from error
        except ValueError as error:
            raise NamedropError(f"{self._endpoint!r} is not a usable web address ({error}): check it") from error
        except (OSError, HTTPException, zlib.error) as error:
            raise _PassingFaultError(str(getattr(error, "reason", error))) from error

    def _fault_for(self, refusal: HTTPError) -> Exception:
        cause, wait = f"HTTP {refusal.code}", _seconds(refusal.headers.get("Retry-After", ""))
        is_outage = refusal.code in (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE)
        if not is_outage and (wait or 0) <= LONGEST_WAIT and _says_it_gave_up(refusal):
            if wait:
                sleep(wait)
            return QueryTooLargeError()
        if refusal.code == HTTPStatus.TOO_MANY_REQUESTS:
            return _PassingFaultError(cause, _WAIT_WHEN_THROTTLED if wait is None else wait)
        if refusal.code < HTTPStatus.INTERNAL_SERVER_ERROR:
            advice = "check --contact, or wait a day if it was a ban" if refusal.code == 403 else "check --endpoint"
            return NamedropError(f"{self._endpoint} refused the query ({cause}): {advice}")
        if wait is None and refusal.code == HTTPStatus.GATEWAY_TIMEOUT:
            return QueryTooLargeError()
        return _PassingFaultError(cause, wait)


def _says_it_gave_up(refusal: HTTPError) -> bool:
    try:
        return _GAVE_UP.search(_body(refusal)) is not None
    except (_CutShortError, OSError, zlib.error):  # the status and its Retry-After still count
        return False


def _body(response: HTTPResponse | HTTPError) -> bytes:
    is_packed = response.headers.get("Content-Encoding") == "gzip"
    try:
        body = (gzip.GzipFile(fileobj=response) if is_packed else response).read(MAX_ANSWER_BYTES + 1)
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
        raise _PassingFaultError("the answer is not whole SPARQL results") from error


def _seconds(retry_after: str) -> float | None:
    """Retry-After is a number of seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    with suppress(ValueError):
        return max(parsedate_to_datetime(retry_after).timestamp() - time(), 0)
    return None
