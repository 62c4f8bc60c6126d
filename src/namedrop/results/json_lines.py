"""Results as JSON."""

import json
import math
from collections.abc import Iterable, Mapping
from datetime import date, time
from typing import Any

import orjson

from namedrop.results.result import Result

_OPTIONS = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY


def to_json(value: Any) -> bytes:
    """Encode a value as one line of valid JSON in UTF-8, whatever a user's record holds."""
    try:
        return orjson.dumps(value, _serializable, _OPTIONS)
    except orjson.JSONEncodeError:
        # orjson refuses lone surrogates and integers over 64 bits. The backslash escape of a surrogate is JSON's own.
        return json.dumps(_plain(value), ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def json_lines(results: Iterable[Result]) -> bytes:
    """Render results as JSON Lines."""
    lines = b"\n".join([*[to_json(result.to_dict()) for result in results], b""])
    # Python's splitlines, and many editors, would end a line at these.
    return (
        lines.replace(b"\xc2\x85", rb"\u0085").replace(b"\xe2\x80\xa8", rb"\u2028").replace(b"\xe2\x80\xa9", rb"\u2029")
    )


def _serializable(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, tuple | set | frozenset):
        return list(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _plain(value: Any) -> Any:
    """Convert a value as orjson would, into the types that the json module takes."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else _plain(_serializable(value))
