"""Access control: allow this machine's own programs and pages, or any client that has the token."""

import hmac
import re
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from namedrop.errors import NamedropError

SHORTEST_TOKEN = 16

_PAGES = ("/", "/docs")
_PUBLIC_PATHS = (*_PAGES, "/health", "/openapi.json")
_STATIC_FOLDERS = ("/page/", "/swagger/")
_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[^:\[\]]+))(?::[0-9]+)?")


def is_loopback(host: str) -> bool:
    """Tell whether a host is `localhost` or a loopback address.

    Other names are not looked up, since their owners choose what they resolve to.
    """
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def check_exposure(host: str, token: str | None) -> None:
    """Refuse a malformed token, or an address that other machines can reach without a long enough token."""
    if token is not None and not re.fullmatch(r"[!-~]+", token):
        raise NamedropError("the token cannot go in a header: use ASCII letters, digits and symbols, with no spaces")
    if not is_loopback(host) and len(token or "") < SHORTEST_TOKEN:
        raise NamedropError(
            f"other machines can reach --host {host}, so it needs a token: "
            f"set NAMEDROP_TOKEN to a secret of {SHORTEST_TOKEN} characters or more"
        )


def check_request(path: str, headers: Headers, token: str | None) -> None:
    """Raise a 401 or 403 error unless the request's host, origin and token allow it."""
    host = headers.get("host", "").lower()
    # A site can point its own name at 127.0.0.1, but that does not get it the token.
    if token is None and not _is_local(host):
        raise HTTPException(403, "the Host is not this machine: use localhost, or start the service with a token")
    if _is_cross_site(path, headers, host):
        raise HTTPException(403, "the request comes from another site's page: call the service from a program")
    is_public = path in _PUBLIC_PATHS or path.startswith(_STATIC_FOLDERS)
    if token is not None and not is_public and not _has_token(headers, token):
        message = 'the token is missing or wrong: send the header "Authorization: Bearer TOKEN"'
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def _is_local(host_header: str) -> bool:
    parts = _HOST.fullmatch(host_header)
    return parts is not None and is_loopback(parts["ipv6"] or parts["name"])


def _is_cross_site(path: str, headers: Headers, host: str) -> bool:
    """Tell whether another site's page sent the request. Following a link to one of the pages does not count."""
    is_link = path in _PAGES and headers.get("sec-fetch-mode") == "navigate"
    if headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link:
        return True
    origin = headers.get("origin")
    return origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")


def _has_token(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), token.encode())
