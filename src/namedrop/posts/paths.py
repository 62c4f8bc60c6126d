"""Values inside nested records, by dotted paths such as `user.name`."""

from collections.abc import Sequence
from typing import Any

_MAX_ADVISED_DEPTH = 3


def values_at(record: Any, path: str) -> list[Any]:
    """Return every value that the path leads to. A list on the way, or at the end, gives each of its items."""
    values = [record]
    for key in path.split("."):
        found = [value.get(key) for value in values if type(value) is dict]
        values = [item for value in found for item in (value if type(value) is list else [value]) if item is not None]
    return values


def value_at(record: Any, path: str) -> Any:
    """Return the first value that the path leads to, or None."""
    return next(iter(values_at(record, path)), None)


def text_at(record: Any, path: str) -> Any:
    """Return the text that the path leads to: empty past a null, and None if the record has no such field."""
    return _text_under(record, path.split("."))


def _text_under(value: Any, keys: Sequence[str]) -> Any:
    if value is None:
        return ""
    if not keys or (type(value) is str and keys == ["text"]):  # rich text is a plain string until it has a style
        return value
    if type(value) is dict:
        return _text_under(value[keys[0]], keys[1:]) if keys[0] in value else None
    if type(value) is not list:
        return None
    pieces = [piece for item in value if type(piece := _text_under(item, keys)) is str]
    is_rich_text = all(type(item) is not dict or "type" in item for item in value)
    return ("" if is_rich_text else "\n").join(pieces) if pieces or not value else None


def text_paths(value: Any, path: str) -> list[str]:
    """List the paths, starting with this one, that lead to text inside a nested value."""
    if type(value) is list:
        return list(dict.fromkeys(found for item in value if type(item) is dict for found in text_paths(item, path)))
    if type(value) is dict and path.count(".") < _MAX_ADVISED_DEPTH:
        inner = ((key, item) for key, item in value.items() if "." not in key)
        return [found for key, item in inner for found in text_paths(item, f"{path}.{key}")]
    return [path] if type(value) is str else []


def lift_nested(record: dict[str, Any], paths: Sequence[str], texts: Sequence[str] = ()) -> None:
    """Make a column of each path that leads to a value. Those among `texts` are read as `text_at` does."""
    for path in paths:
        value = text_at(record, path) if path in texts else value_at(record, path)
        if value is not None:
            record[path] = value
