"""JSON Lines, and JSON documents of any size, one value at a time."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import orjson

from namedrop.errors import NamedropError
from namedrop.tables.record import DAMAGE, MAX_NESTING, MAX_RECORD_LENGTH, TOO_LONG, Record, Unreadable, damage_in

OnEnvelope = Callable[[dict[str, Any]], object]
"""Told of an object too large to hold before the items of its list come, and of an empty one after them.

It gets the members before the list, and the list itself as an empty one.
"""

_TOO_DEEP = f"it is nested over {MAX_NESTING} levels deep"
_MAX_ENVELOPE_MEMBERS, _MAX_ENVELOPE_LENGTH = 100, 100_000
_MAX_ENVELOPE_DEPTH = 3
_ORDINARY_RECORD_LENGTH = 50_000
_LAST_TOKEN_LENGTH = 20
_WRAPPERS = (
    "orderedItems data results bindings items records rows posts tweets statuses messages feed children table".split()
)

# Python's parser takes what pandas and scrapers write, and orjson refuses: NaN, and control characters in strings.
_lenient = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
# orjson rounds an integer of over 64 bits, which has 20 characters or more. A regular expression is far slower to tell.
_NUMBER_SHAPES = bytes.maketrans(b"-123456789:,[\t\r\n", b"0" * 10 + b" " * 6)
_LONG_NUMBER = b" " + b"0" * 20
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*+(?:(?://|```)[^\n]*+\n[\s,]*+)*+")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|[\[\]{}]')
_KEY = re.compile(r'"(?:[^"\\]++|\\.)*+"\s*+:\s*+')


def wrapped_records(value: dict[str, Any], *, by_name_only: bool = False) -> list[Any] | None:
    """Return the list of records that an API's answer keeps under a key such as `data`, or None.

    Unless `by_name_only` is set, an object's only list may count too, whatever its key.
    """
    for key in _WRAPPERS:
        inner = value.get(key)
        if isinstance(inner, list) and (isinstance(inner[0], dict) if inner else not by_name_only):
            return inner
        if isinstance(inner, dict) and (deeper := wrapped_records(inner, by_name_only=True)) is not None:
            return deeper
    lists = [inner for inner in value.values() if isinstance(inner, list) and inner]
    is_only_list = len(lists) == 1 and (len(value) == 1 or isinstance(lists[0][0], dict))
    return lists[0] if is_only_list and not by_name_only else None


def read_json_lines(lines: Iterator[str]) -> Iterator[Record]:
    """Yield the value on each line. A line that holds an array gives each of its items."""
    loads = orjson.loads
    for number, line in enumerate(lines, 1):
        try:
            value = loads(line)
        except orjson.JSONDecodeError:
            if _BETWEEN_VALUES.fullmatch(line + "\n"):
                continue
            value = parse_leniently(line)
        else:
            if len(line) > 2 * MAX_NESTING and _is_too_deep(value, line):
                value = Unreadable(_TOO_DEEP)
            elif _LONG_NUMBER in line.encode().translate(_NUMBER_SHAPES):
                value = parse_leniently(line)
        if type(value) is list:
            yield from ((number, item, None) for item in value)
        else:
            yield number, value, line


def parse_leniently(line: str) -> Any:
    """Parse one value, or return an `Unreadable`.

    Half an emoji is replaced, and long integers keep all their digits.
    """
    try:
        return _checked(_lenient.decode(line.strip(", \t\ufeff")), line)
    except (ValueError, RecursionError) as error:
        return _unreadable(error, line)


def _unreadable(error: Exception, raw: str) -> Unreadable:
    if DAMAGE in raw:
        return damage_in(raw)
    if isinstance(error, RecursionError):
        return Unreadable(_TOO_DEEP)
    return Unreadable(f"it is not valid JSON ({getattr(error, 'msg', 'a number is too long').removesuffix(' at')})")


def _checked(value: Any, raw: str) -> Any:
    """Return a parsed value with any lone surrogates replaced, or an `Unreadable` if it is damaged or too large."""
    if DAMAGE in raw:
        return damage_in(raw)
    if len(raw) > MAX_RECORD_LENGTH:
        return Unreadable(TOO_LONG)
    if _is_too_deep(value, raw):
        return Unreadable(_TOO_DEEP)
    if _SURROGATE_ESCAPE.search(raw):  # a post that was cut in the middle of an emoji cannot be written as UTF-8
        repaired, count = _SURROGATE.subn("\ufffd", json.dumps(value, ensure_ascii=False))
        return _lenient.decode(repaired) if count else value
    return value


def _is_too_deep(value: Any, raw: str) -> bool:
    if raw.count("{") + raw.count("[") <= MAX_NESTING:
        return False
    level = [value] if type(value) in (dict, list) else []
    for _ in range(MAX_NESTING):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) is dict or type(inner) is list
        ]
        if not level:
            return False
    return True


class JsonDocument:
    """Yields the items of top-level arrays, and top-level objects. One too large to hold is opened to its list."""

    def __init__(self, texts: Iterator[str], name: str, on_envelope: OnEnvelope | None = None) -> None:
        self._texts, self._name = texts, name
        self._on_envelope = on_envelope or (lambda envelope: None)
        self._buffer = ""
        self._at = 0
        self._line = 1
        self._failure: NamedropError | None = None

    def __iter__(self) -> Iterator[Record]:
        while mark := self._next_mark():
            if mark == "[":
                yield from self._items()
            elif (record := self._value()) is not None:
                yield record
            else:
                yield from self._members(1)
        if self._failure:
            raise self._failure

    def _items(self) -> Iterator[Record]:
        """Yield the items of the array that starts here."""
        self._move_to(self._at + 1)
        while self._next_mark() != "]":
            yield self._value() or self._stop(f"{TOO_LONG}: split or remove it")
        self._move_to(self._at + 1)

    def _members(self, depth: int) -> Iterator[Record]:
        """Yield the records in the lists of the object that starts here, which is too large to hold."""
        if self._next_mark() != "{" or depth > _MAX_ENVELOPE_DEPTH:
            self._stop(f"{TOO_LONG}: split or remove it")
        self._move_to(self._at + 1)
        found = False
        envelope: dict[str, Any] = {}
        while self._next_mark() != "}":
            name, is_list = self._key(), self._next_mark() == "["
            if (is_list and name in _WRAPPERS) or (member := self._value()) is None:
                found = True
                self._on_envelope(envelope | {name: []})
                yield from self._items() if is_list else self._members(depth + 1)
                self._on_envelope({})
            else:
                _, value, raw = member
                if len(envelope) < _MAX_ENVELOPE_MEMBERS and len(raw or "") < _MAX_ENVELOPE_LENGTH:
                    envelope[name] = value
        self._move_to(self._at + 1)
        if not found:
            self._stop(f"{TOO_LONG}: save it as JSON Lines")

    def _key(self) -> str:
        """Read the name of the member that starts here, and move to its value."""
        while not (key := _KEY.match(self._buffer, self._at)) or key.end() == len(self._buffer):
            if len(self._buffer) - self._at > MAX_RECORD_LENGTH or not self._read_more():
                self._stop("the JSON is cut short here: fix it, or fetch the file again")
        self._move_to(key.end())
        return key[0].split('"')[1]

    def _value(self) -> Record | None:
        """Read the value that starts here, or return None if it is too large."""
        line, has_more = self._line, True
        while True:
            start = self._at
            try:
                value, end = _lenient.raw_decode(self._buffer, start)
                if end < len(self._buffer) or not has_more or not isinstance(value, int | float):
                    raw = self._buffer[start:end]
                    value = _checked(value, raw)
                    break
            except (ValueError, RecursionError) as error:
                broke_early = isinstance(error, RecursionError) or self._breaks_before_the_end(error)
                if (broke_early or not has_more) and (end := self._end_of_brackets()):
                    raw = self._buffer[start:end]
                    value = _unreadable(error, raw)
                    break
                if not has_more:
                    self._stop("the JSON is cut short or broken from here on: fix it, or fetch the file again")
            if len(self._buffer) - start > MAX_RECORD_LENGTH:
                return None
            has_more = self._read_more()
        if len(raw) > MAX_RECORD_LENGTH:
            return None
        self._move_to(end)
        return line, value, raw

    def _breaks_before_the_end(self, error: ValueError) -> bool:
        """Tell a malformed value from one that has only partly arrived, which fails in its last token."""
        if not isinstance(error, json.JSONDecodeError):
            return True
        return not error.msg.startswith("Unterminated") and error.pos < len(self._buffer) - _LAST_TOKEN_LENGTH

    def _end_of_brackets(self) -> int:
        """Return where a malformed value ends, or 0 if that is not known yet."""
        if self._buffer[self._at : self._at + 1] not in ("{", "["):
            return self._buffer.find("\n", self._at) + 1
        line_end = self._buffer.find("\n", self._at)
        if self._buffer.startswith('{"', self._at) and self._buffer.startswith('\n{"', line_end):
            # One object a line, with lines too long to have shown it at the start.
            return line_end - (self._buffer[line_end - 1] == ",")
        depth = 0
        for token in _STRING_OR_BRACKET.finditer(self._buffer, self._at):
            depth += (token[0] in "{[") - (token[0] in "}]")
            if not depth:
                return token.end()
        return 0

    def _next_mark(self) -> str:
        """Skip spaces, commas and comments, and return the next character. At the end it is empty."""
        while True:
            self._move_to(_BETWEEN_VALUES.match(self._buffer, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def _move_to(self, position: int) -> None:
        self._line += self._buffer.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        """Add text to the buffer, and tell whether there was any.

        Past the size of an ordinary record it doubles the buffer, so that parsing again stays linear.
        """
        parts = [self._buffer[self._at :]]
        wanted = held = len(parts[0])
        try:
            for text in self._texts:
                parts.append(text)
                wanted -= len(text)
                if text and (wanted <= 0 or held < _ORDINARY_RECORD_LENGTH):
                    break
        except NamedropError as error:  # what came before a cut is still read
            self._failure = error
        self._buffer, self._at = "".join(parts), 0
        return len(self._buffer) > held

    def _stop(self, reason: str) -> Any:
        raise self._failure or NamedropError(f"{self._name}, line {self._line}: {reason}")
