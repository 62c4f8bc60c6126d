"""Connections that never finish their headers."""

import socket
from contextlib import suppress

import pytest

from namedrop.server import protocol

HEALTH = b"GET /health HTTP/1.1\r\nHost: 127.0.0.1\r\n"
TOO_LARGE = b"POST /tag HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 999999999\r\n\r\n"


def connect(client):
    return socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60)


def until_closed(connection):
    """Read all that the service sends. If it keeps the connection open, this raises TimeoutError."""
    received = b""
    with suppress(ConnectionError):
        while part := connection.recv(65536):
            received += part
    return received


@pytest.mark.parametrize("sent", [b"", b"\r\n", b"GET /hea", HEALTH])
def test_unfinished_headers_end_the_connection(serve, monkeypatch, sent):
    monkeypatch.setattr(protocol, "HEADER_SECONDS", 0.05)
    with connect(serve()) as connection:
        connection.sendall(sent)
        assert until_closed(connection) == b""


@pytest.mark.parametrize(("first", "status", "then"), [(HEALTH + b"\r\n", b"200", HEALTH), (TOO_LARGE, b"413", b"x")])
def test_so_does_a_trickle_after_an_answer(serve, monkeypatch, first, status, then):
    with connect(serve()) as connection:
        connection.sendall(first)
        answer = b""
        while not answer.endswith(b"}"):
            answer += connection.recv(65536)
        monkeypatch.setattr(protocol, "HEADER_SECONDS", 0.05)
        connection.sendall(then)
        assert (answer.split()[1], until_closed(connection)) == (status, b"")


def test_endless_headers_are_refused(serve, monkeypatch):
    monkeypatch.setattr(protocol, "MAX_HEADER_BYTES", 1000)
    with connect(serve()) as connection:
        connection.sendall(HEALTH + b"Cookie: " + b"x" * 1000)
        assert b"the headers are over 1,000 bytes" in until_closed(connection)
