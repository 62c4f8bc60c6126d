"""A client of the Wikidata Query Service that keeps its rules.

It says who is asking, sends one query at a time, and stops for as long as a 429 answer says.
"""

import gzip
import logging
import zlib
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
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
_TIMEOUT_MARK = b"java.util.concurrent.TimeoutException"

_log = logging.getLogger(__name__)


class QueryTooLargeError(Exception):
    """The query ran out of time, or its answer out of room. Asking again would not help."""


class _PassingFaultError(Exception):
    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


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
        attempt = 1
        while True:
            try:
                return _rows(self._get(query))
            except _PassingFaultError as fault:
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
        except (OSError, HTTPException, EOFError, zlib.error) as error:
            raise _PassingFaultError(str(getattr(error, "reason", error))) from error

    def _fault_for(self, refusal: HTTPError) -> Exception:
        cause, wait = f"HTTP {refusal.code}", _seconds(refusal.headers.get("Retry-After", ""))
        if refusal.code == HTTPStatus.TOO_MANY_REQUESTS:
            return _PassingFaultError(cause, _WAIT_WHEN_THROTTLED if wait is None else wait)
        if refusal.code < HTTPStatus.INTERNAL_SERVER_ERROR:
            advice = "check --contact, or wait a day if it was a ban" if refusal.code == 403 else "check --endpoint"
            return NamedropError(f"{self._endpoint} refused the query ({cause}): {advice}")
        if wait is None and (refusal.code == HTTPStatus.GATEWAY_TIMEOUT or _TIMEOUT_MARK in _body(refusal)):
            return QueryTooLargeError()
        return _PassingFaultError(cause, wait)


def _body(response: HTTPResponse | HTTPError) -> bytes:
    is_packed = response.headers.get("Content-Encoding") == "gzip"
    body = (gzip.GzipFile(fileobj=response) if is_packed else response).read(MAX_ANSWER_BYTES + 1)
    if len(body) > MAX_ANSWER_BYTES:
        raise QueryTooLargeError
    return body


def _rows(body: bytes) -> list[Row]:
    try:
        answer: Any = orjson.loads(body)
        return list(answer["results"]["bindings"])
    except (ValueError, LookupError, TypeError) as error:
        # Results stream, so a query that runs out of time can end in a stack trace after status 200.
        if _TIMEOUT_MARK in body:
            raise QueryTooLargeError from error
        raise _PassingFaultError("the answer is not whole SPARQL results") from error


def _seconds(retry_after: str) -> float | None:
    """Retry-After is a number of seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    with suppress(ValueError):
        return max(parsedate_to_datetime(retry_after).timestamp() - time(), 0)
    return None
