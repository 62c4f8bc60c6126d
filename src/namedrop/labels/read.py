"""Read users' labels, whatever their format."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from namedrop.errors import NamedropError
from namedrop.labels.conll import conll_draft, conll_posts, find_layout
from namedrop.labels.example import Example
from namedrop.labels.records import holds_labels, json_records, record_draft
from namedrop.labels.repairs import Draft, LabelError, Mark, Repairs, repaired
from namedrop.tables.decode import decode
from namedrop.tables.record import DAMAGE
from namedrop.tables.sources import list_files, open_source

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"(?![ \t]+(?:O|[BIESLU]-\S+)\s)|\s*\[\s*\]\s*\Z')
_TABLE_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15")
_MORE_ERRORS_SHOWN = 5

_Post = tuple[int, str, Callable[[], Draft | None]]
"""Its line, what else helps to find it there, and how to read it."""


def read_labels(*paths: str | os.PathLike[str], repairs: Repairs | None = None) -> list[Example]:
    """Read the posts in CoNLL or JSON files. Errors whose meaning is clear are repaired, and counted in `repairs`."""
    repairs = Repairs() if repairs is None else repairs
    examples: dict[object, Example] = {}
    for path in map(_checked, paths):
        errors: list[tuple[int, str]] = []
        try:
            for line, place, read in _posts(path, repairs):
                try:
                    if draft := read():
                        _add(examples, draft, repairs, f"{path}:{line}{place}")
                except LabelError as error:
                    errors.append((error.line or line, f"{place}: {error}"))
        except LabelError as error:
            errors.append((error.line or 1, f": {error}"))
        if errors:
            raise NamedropError(_error_message(path, errors))
    return list(examples.values())


def _posts(path: str, repairs: Repairs) -> Iterator[_Post]:
    text = _read_text(path)
    if not text.strip():
        return
    if not _JSON.match(text):
        posts = conll_posts(text)
        layout = find_layout(posts)
        yield from ((rows[0][0], "", partial(conll_draft, rows, layout, repairs)) for rows in posts)
        return
    previous, labelled = 0, False
    for number, (line, record) in enumerate(json_records(text), 1):
        yield line, f" (record {number})" if line == previous else "", partial(record_draft, record, repairs)
        previous, labelled = line, labelled or holds_labels(record)
    if previous and not labelled:
        raise LabelError('these posts have no labels: list each post\'s spans under "entities"')


def _checked(path: str | os.PathLike[str]) -> str:
    if Path(path).is_dir():
        raise NamedropError(f"{path} is a folder: name the files of labels in it")
    list_files([path])
    return os.fspath(path)


def _read_text(path: str) -> str:
    with open_source(path) as opened:
        if (start := next(opened.chunks, b"")).startswith(_TABLE_MAGIC):
            raise NamedropError(f"{path} is a workbook or Parquet: give labels as CoNLL or JSON")
        text = "".join(decode(chain([start], opened.chunks), opened.name, None)).removeprefix("\ufeff")
    if DAMAGE in text:
        raise LabelError("some bytes are not text: save the file as UTF-8", text.count("\n", 0, text.index(DAMAGE)) + 1)
    return text


def _add(examples: dict[object, Example], draft: Draft, repairs: Repairs, origin: str) -> None:
    """Add a post. It replaces an earlier one with its id and text, or is merged with earlier answers about its text."""
    example = repaired(draft, repairs, origin)
    key: object
    if draft.adds:
        key = draft.text
    elif draft.id is None:
        key = len(examples)
    else:
        key = (draft.id, draft.text)
    if draft.adds and key in examples:
        answers = _answers(examples[key]) + _answers(example)
        marks = {(mark.start, mark.end, mark.type): mark for mark in answers}
        example = repaired(replace(draft, marks=list(marks.values())), repairs, origin)
    examples[key] = example


def _answers(example: Example) -> list[Mark]:
    spans = (*example.spans, *example.rejected)
    return [Mark(span.start, span.end, span.type, accepted=span in example.spans) for span in spans]


def _error_message(path: str, errors: list[tuple[int, str]]) -> str:
    (line, message), *others = errors
    if not others:
        return f"{path}, line {line}{message}"
    lines = list(dict.fromkeys(str(line) for line, _ in others))
    shown = ", ".join(lines[:_MORE_ERRORS_SHOWN]) + ", ..." * (len(lines) > _MORE_ERRORS_SHOWN)
    return f"{path}, line {line}{message} (and {len(others):,} more, on line{'s' * (len(lines) > 1)} {shown})"
