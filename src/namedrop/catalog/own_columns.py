"""The user's own columns that bear on matching. They stay under `entry.meta`, and are read from there."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from namedrop.catalog.entry import Entry
from namedrop.text.fold import fold

_HEADERS = {
    "ticker": "ticker tickers symbol ticker_symbol stock_symbol stock_ticker cashtag",
    "handle": "handle handles twitter twitter_handle x_handle bluesky bluesky_handle instagram instagram_handle "
    "screen_name username",
    "always": "always always_count always_counts always_match",
    "exact_case": "exact_case case_sensitive match_case",
}
_ROLES = {fold(header): role for role, headers in _HEADERS.items() for header in headers.split()}
_YES = frozenset("yes y true t 1 1.0 x ✓ ✔ sí si verdadero oui ja".split())
_NO = frozenset("no n false f 0 0.0 - falso non nein nan na n/a none null".split())
_NO_VALUE = frozenset(("", "-", "n/a", "N/A", "nan", "NaN", "None", "null", "NULL"))
_TICKER = re.compile(r"(?:[A-Za-z]+: ?)?\$?([A-Za-z0-9][A-Za-z0-9./-]{0,11})")
_HANDLE = re.compile(r"(?:https?://[^/]+/(?:profile/)?)?@?(\w[\w.-]{0,60})/?", re.ASCII)
_SEPARATOR = re.compile(r"\s*[|;,\n]\s*")


@lru_cache(maxsize=1024)
def role_of(header: object) -> str | None:
    """Return `ticker`, `handle`, `always` or `exact_case` for a column that the matcher reads."""
    return _ROLES.get(fold(str(header)))


def has_roles(entry: Entry) -> bool:
    """Tell whether any of an entry's columns is one that the matcher reads."""
    return any(map(role_of, entry.meta))


def tickers(entry: Entry) -> list[str]:
    """Return an entry's tickers, without their $ or exchange."""
    return [found[1] for item in _items(entry, "ticker") if (found := _TICKER.fullmatch(item))]


def handles(entry: Entry) -> list[str]:
    """Return an entry's handles, without their @ or address."""
    return [found[1] for item in _items(entry, "handle") if (found := _HANDLE.fullmatch(item))]


def always_counted(entry: Entry) -> list[str]:
    """Return the spellings that the user wants counted in any context."""
    return _chosen(entry, "always")


def exactly_cased(entry: Entry) -> list[str]:
    """Return the spellings that the user wants matched only in their own case."""
    return _chosen(entry, "exact_case")


def _chosen(entry: Entry, role: str) -> list[str]:
    """Read a cell that says yes, for all of an entry's spellings, or that lists some of them."""
    listed = [entry.name, *entry.aliases, *tickers(entry)]
    chosen = []
    for cell in _cells(entry, role):
        if cell.lower() in _YES:
            chosen += listed
        elif cell in listed:
            chosen.append(cell)
        elif cell.lower() not in _NO:
            chosen += _SEPARATOR.split(cell)
    return chosen


def _items(entry: Entry, role: str) -> Iterator[str]:
    return (item for cell in _cells(entry, role) for item in _SEPARATOR.split(cell))


def _cells(entry: Entry, role: str) -> Iterator[str]:
    for header, cell in entry.meta.items():
        if role_of(header) == role:
            values: list[Any] = cell if isinstance(cell, list) else [cell]
            yield from (text for value in values if (text := str(value).strip()) not in _NO_VALUE)
