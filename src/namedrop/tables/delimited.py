"""CSV and other delimited tables, and plain lines."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from namedrop.tables.columns import Vocabulary, column_key, column_names
from namedrop.tables.header import BARE_HEADERS, HEADER_SEARCH_ROWS, Header, check_header, find_header, width_of
from namedrop.tables.record import DAMAGE, MAX_RECORD_LENGTH, Record, Unreadable, damage_in

_DELIMITERS = ",\t;|"
_NO_DELIMITER = "\x1f"
"""For a table of one column, in which a comma is part of the value."""

_COLUMN_NAME = re.compile(r"[^\s!]{0,80}( [^\s!]{1,30}){0,5}")
_MAX_HEAD_LINE_LENGTH = 100_000
_REREADS_A_LINE, _SPARE_REREADS = 4, 100_000
_FENCE = "```"
"""Ends a table that was copied from a chat or a README."""


class Layout(NamedTuple):
    """How a delimited table is written."""

    delimiter: str
    columns: list[str]
    first_line: int
    """How many lines come before the data."""
    padded: bool
    """Whether a space follows each delimiter."""
    quoted: bool


class _Split(NamedTuple):
    """A file's first lines, parsed with one delimiter."""

    rows: list[list[str]]
    ends: list[int]
    """For each row, the number of its last line."""


def find_layout(head: Sequence[str], vocabulary: Vocabulary, name: str, *, is_table: bool) -> Layout | None:
    """Find a table in a file's first lines. Unless its name says that it `is_table`, that takes a clear header."""
    head = [line[:_MAX_HEAD_LINE_LENGTH] for line in head[:HEADER_SEARCH_ROWS]]
    stated = re.fullmatch(r'"?sep=(.)"?\1*', head[0]) if head else None
    if stated:
        head[0] = ""
    splits = {mark: _split(head, mark) for mark in (stated[1] if stated else _DELIMITERS)}
    headers = {mark: found for mark, split in splits.items() if (found := find_header(split.rows, vocabulary))}
    if headers:
        mark = max(headers, key=lambda mark: headers[mark].score)
        if not (is_table or stated or _is_clear_header(splits[mark].rows, headers[mark])):
            return None
        check_header(headers[mark], splits[mark].rows, vocabulary, name)
        index = headers[mark].row
    elif is_table and (unknown := _unknown_header(splits)):
        index, mark = unknown
    else:
        return None
    return _layout_under(index, splits[mark], head, mark, vocabulary)


def _layout_under(index: int, split: _Split, head: Sequence[str], mark: str, vocabulary: Vocabulary) -> Layout:
    """Describe the table whose header is row `index`, when `mark` is the delimiter."""
    cells, ends = split.rows[index], [0, *split.ends]
    cells, written = cells[: width_of(cells)], "\n".join(head[ends[index] : ends[index + 1]])
    columns = column_names(cells)
    padded = len(cells) > 1 and written.count(mark + " ") >= len(cells) - 1
    quoted = not (mark == "\t" and column_key(columns[0]) in vocabulary.unquoted)
    return Layout(mark if mark in written else _NO_DELIMITER, columns, ends[index + 1], padded, quoted)


def _split(lines: Sequence[str], delimiter: str) -> _Split:
    """Parse whole rows, so that the further lines of a quoted post are never taken for a header."""
    split, start = _Split([], []), 0
    while start < len(lines):
        reader = csv.reader(
            (line + "\n" for line in lines[start:]), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        try:
            row = next(reader)
            start += reader.line_num
        except csv.Error:  # a quote is left open, or this is not the file's delimiter
            row = next(csv.reader([lines[start]], delimiter=delimiter, skipinitialspace=True))
            start += 1
        split.rows.append(row or [""])
        split.ends.append(start)
    return split


def _is_clear_header(rows: list[list[str]], header: Header) -> bool:
    names, below = rows[header.row], [row for row in rows[header.row + 1 :] if any(row)]
    if len(names) == 1:
        return header.row == 0 and names[0].strip().lower() in BARE_HEADERS
    if not all(_COLUMN_NAME.fullmatch(name.strip()) for name in names):
        return False
    fitting = sum(len(row) == len(names) for row in below)
    if header.has_main and header.known > 1:
        return header.row == 0 or 2 * fitting >= len(below)
    return header.row == 0 and 2 * fitting > len(below) - header.has_main


def _unknown_header(splits: dict[str, _Split]) -> tuple[int, str] | None:
    """Find the first full row of a table that has no known name. A file with one value on most lines has none."""
    for mark, (rows, _) in splits.items():
        filled = [index for index, row in enumerate(rows) if "".join(row).strip()]
        widths = [len(rows[index]) for index in filled]
        if widths and (width := max(widths, key=widths.count)) > 1:
            return filled[widths.index(width)], mark
    return None


def read_lines(lines: Iterator[str], *, quoted: bool) -> Iterator[Record]:
    """Yield each line that is not blank.

    A spreadsheet's one column is `quoted` where it holds a comma or a line break.
    """
    if quoted:
        for number, row, raw in read_rows(lines, Layout(_NO_DELIMITER, [""], 0, padded=False, quoted=True)):
            yield number, row if isinstance(row, Unreadable) else row[""], raw
        return
    for number, line in enumerate(lines, 1):
        if line and not line.isspace():
            yield number, damage_in(line) if DAMAGE in line else line, line


def read_rows(lines: Iterator[str], layout: Layout) -> Iterator[Record]:
    """Yield each row under the header as a dict. A short row lacks its last keys."""
    delimiter, columns, number, padded, quoted = layout
    width, blank = len(columns), delimiter + ' \t\xa0"'
    repeated_header = columns if width > 1 else None  # as in files that were joined
    lines = islice(lines, number, None)
    quotes = _QuotedRows(lines, layout)
    returned = quotes.returned
    while (raw := returned.pop() if returned else next(lines, None)) is not None:
        first = number = number + 1
        if quoted and '"' in raw:
            cells, raw = quotes.parse(raw, number)
            number += raw.count("\n")
            if cells is None:
                yield first, Unreadable("a quote is not closed, or one inside a quoted value is not doubled"), raw
                continue
        else:
            raw = raw.removesuffix("\r")
            cells = raw.split(delimiter)
            if padded:
                cells = [cell.lstrip(" ") for cell in cells]
        if DAMAGE in raw:
            yield first, damage_in(raw), raw
        elif len(cells) > width and "".join(cells[width:]).strip():
            yield first, Unreadable(f"it has {len(cells)} fields under a header of {width} (a quote missing?)"), raw
        elif raw.strip(blank) and cells != repeated_header and raw != _FENCE:
            yield first, dict(zip(columns, cells)), raw  # noqa: B905


class _QuotedRows:
    """Parses a row that holds quotes. Where one is left open, it gives back the lines that it would have swallowed."""

    def __init__(self, lines: Iterator[str], layout: Layout) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_LENGTH))
        self.returned: list[str] = []
        self._lines, self._layout = lines, layout
        self._first: str | None = None
        self._taken: list[str] = []
        self._room = self._rereads = 0
        self._reader = csv.reader(self, delimiter=layout.delimiter, skipinitialspace=layout.padded, strict=True)

    def __iter__(self) -> "_QuotedRows":
        return self

    def __next__(self) -> str:
        line, self._first = self._first, None
        if line is None:
            if self._room <= 0:
                raise StopIteration
            line = self.returned.pop() if self.returned else next(self._lines)
            self._taken.append(line)
            self._room -= len(line) + 1
        return line + "\n"

    def parse(self, line: str, number: int) -> tuple[list[str] | None, str]:
        """Return a row's cells, or None if they are unclear, and the text of the lines that they came from."""
        self._first = line
        # Without a bound, a file of open quotes would be read again from every line.
        self._room = MAX_RECORD_LENGTH if self._rereads < _REREADS_A_LINE * number + _SPARE_REREADS else 0
        try:
            cells = next(self._reader)
        except csv.Error:
            cells = None
        if cells is not None and not self._taken:
            return cells, line
        taken, self._taken = self._taken, []
        delimiter, width = self._layout.delimiter, len(self._layout.columns)
        # Tab-separated files are often written with no quoting, and then each line is a whole row.
        whole_rows = delimiter == "\t" and all(part.count("\t") == width - 1 for part in (line, *taken))
        if cells is not None and not whole_rows and not "".join(cells[width:]).strip():
            return cells, "\n".join([line, *taken])
        self.returned += reversed(taken)
        self._rereads += len(taken)
        literal = line.removesuffix("\r").split(delimiter)
        stray_quotes = delimiter == "\t" or all(cell.count('"') % 2 == 0 for cell in literal)
        return literal if len(literal) == width and stray_quotes else None, line
