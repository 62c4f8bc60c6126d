"""Who may ask: this machine's own programs and pages, or whoever has the token."""

import hmac
import re
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from namedrop.errors import NamedropError

SHORTEST_TOKEN = 16

_PAGES = ("/", "/docs")
_WITHOUT_DATA = (*_PAGES, "/health", "/openapi.json")
_STATIC_FOLDERS = ("/page/", "/swagger/")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::[0-9]+)?")


def is_loopback(host: str) -> bool:
    """Other names are not looked up, since their owners choose what they resolve to."""
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def check_exposure(host: str, token: str | None) -> None:
    """Refuse to listen where others could use the service freely."""
    if token is not None and not re.fullmatch(r"[!-~]+", token):
        raise NamedropError("the token cannot go in a header: use ASCII letters, digits and signs, with no spaces")
    if not is_loopback(host) and len(token or "") < SHORTEST_TOKEN:
        raise NamedropError(
            f"other machines can reach --host {host}, so it needs a token: "
            f"set NAMEDROP_TOKEN to a secret of {SHORTEST_TOKEN} characters or more"
        )


def check_request(path: str, headers: Headers, token: str | None) -> None:
    host = headers.get("host", "").lower()
    # A site can point its own name at 127.0.0.1, but that does not get it the token.
    if token is None and not ((parts := _HOST.fullmatch(host)) and is_loopback(parts[1] or parts[2])):
        raise HTTPException(403, "the Host is not this machine: use localhost, or start the service with a token")
    is_link = path in _PAGES and headers.get("sec-fetch-mode") == "navigate"
    is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
    if is_foreign or headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
        raise HTTPException(403, "the request comes from another site's page: call the service from a program")
    if token is not None and path not in _WITHOUT_DATA and not path.startswith(_STATIC_FOLDERS):
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), token.encode()):
            message = 'the token is missing or wrong: send the header "Authorization: Bearer TOKEN"'
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
