"""The project's own model-written posts, in which the same words are a name in some posts and not in others."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from namedrop.catalog.kinds import model_kind
from namedrop.labels.example import Example
from namedrop.labels.names import OPEN_TYPE, OTHER
from namedrop.text.fold import fold
from namedrop.text.span import Span

_FOLDER = Path(__file__).with_name("written_posts")
_MARK = re.compile(r"\[([^\[\]|]+)\|([a-z-]+)\]")
_LABELS = {**{kind: kind for kind in OPEN_TYPE}, "org": "ORGANIZATION", "event": "EVENT"}


class Group(NamedTuple):
    """Posts in which `name` is sometimes of this kind, sometimes of another, and sometimes no name."""

    kind: str
    language: str
    name: str
    posts: list[Example]
    label: str
    """The type of the spans that are true mentions."""


def split_of(name: str) -> str:
    """Return `train`, `dev` or `test` for a name. Dev and test each get a tenth of the names."""
    return {0: "test", 1: "dev"}.get(zlib.crc32(fold(name).removeprefix("the").encode()) % 10, "train")


def read_written(split: str) -> list[Group]:
    """Return the groups of posts in one split."""
    groups = (group for path in sorted(_FOLDER.glob("*.txt")) for group in _read_file(path))
    return [group for group in groups if split_of(group.name) == split]


def _read_file(path: Path) -> Iterator[Group]:
    """Yield a file's groups. Each starts with a line `= kind | language | name`, and has a post on each line."""
    for block in re.split(r"(?m)^= ", path.read_text(encoding="utf-8"))[1:]:
        header, *lines = block.split("\n")
        kind, language, name = (part.strip() for part in header.split("|", 2))
        posts = [_read_post(line.strip()) for line in lines if line.strip()]
        yield Group(model_kind(kind), language, name, posts, _LABELS.get(kind, OTHER))


def _read_post(line: str) -> Example:
    """Read a post in which a span is marked `[text|kind]`. The kind `-` marks words that are not a name."""
    text, spans, read = "", [], 0
    for mark in _MARK.finditer(line):
        surface, kind = mark.groups()
        text += line[read : mark.start()]
        if kind != "-":
            spans.append(Span(len(text), len(text) + len(surface), _LABELS.get(kind, OTHER)))
        text += surface
        read = mark.end()
    return Example(text + line[read:], tuple(spans))
