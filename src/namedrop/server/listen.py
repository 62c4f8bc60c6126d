"""Open a port, and serve the application on it."""

import os
import socket

import uvicorn
from starlette.types import ASGIApp

from namedrop.errors import NamedropError
from namedrop.server.access import check_exposure
from namedrop.server.protocol import BoundedHttpProtocol

_SHUTDOWN_SECONDS = 30


def listen(host: str, port: int, token: str | None) -> socket.socket:
    """Return a listening socket. An address that other machines can reach needs a token."""
    check_exposure(host, token)
    address = "127.0.0.1" if host.lower() == "localhost" else host
    try:
        listener = socket.create_server((address, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise NamedropError(
            f"cannot listen on {host}, port {port} ({cause}): choose another --port or --host"
        ) from error
    # Connections inherit this. Without it, an answer's body can wait 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    """Return the URL at which this machine reaches the socket."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def new_server(app: ASGIApp) -> uvicorn.Server:
    """Create the Uvicorn server, which finishes the open requests before it stops on a signal.

    It logs no requests, since their URLs can hold users' names.
    """
    config = uvicorn.Config(
        app,
        http=BoundedHttpProtocol,
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)
