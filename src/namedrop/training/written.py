"""The project's own model-written posts, which use one name both ways."""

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
    """A tenth of the names is for dev and a tenth for test, so those names are never trained on."""
    return {0: "test", 1: "dev"}.get(zlib.crc32(fold(name).removeprefix("the").encode()) % 10, "train")


def read_written(split: str) -> list[Group]:
    groups = (group for path in sorted(_FOLDER.glob("*.txt")) for group in _read_file(path))
    return [group for group in groups if split_of(group.name) == split]


def _read_file(path: Path) -> Iterator[Group]:
    for block in re.split(r"(?m)^= ", path.read_text(encoding="utf-8"))[1:]:
        header, *lines = block.split("\n")
        kind, language, name = (part.strip() for part in header.split("|", 2))
        posts = [_read_post(line.strip()) for line in lines if line.strip()]
        yield Group(model_kind(kind), language, name, posts, _LABELS.get(kind, OTHER))


def _read_post(line: str) -> Example:
    text, spans, read = "", [], 0
    for mark in _MARK.finditer(line):
        text += line[read : mark.start()]
        if mark[2] != "-":
            spans.append(Span(len(text), len(text) + len(mark[1]), _LABELS.get(mark[2], OTHER)))
        text += mark[1]
        read = mark.end()
    return Example(text + line[read:], tuple(spans))
