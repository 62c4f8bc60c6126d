"""Tell a file's format, and read its records."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from namedrop.errors import NamedropError
from namedrop.tables.columns import Vocabulary
from namedrop.tables.decode import decode, split_lines, with_plain_line_ends
from namedrop.tables.delimited import find_layout, read_lines, read_rows
from namedrop.tables.header import HEADER_SEARCH_ROWS
from namedrop.tables.json_values import JsonDocument, OnEnvelope, read_json_lines
from namedrop.tables.record import Record
from namedrop.tables.sources import CHUNK, OnRead, Opened, Source, open_source

_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET_MAGIC = b"PAR1\x15"
_JSON_LINES_SUFFIXES = {".jsonl", ".ndjson"}
_JSON_SUFFIXES = {".json", ".js", *_JSON_LINES_SUFFIXES}
_TABLE_SUFFIXES = {".csv", ".tsv", ".tab"}

_MARKUP_SUFFIXES = {".html", ".htm", ".xhtml", ".mht", ".mhtml", ".xml"}
_MARKUP_START = re.compile(
    r"\s*+(?:<(?:!doctype\s|!--|\?xml\s|(?:html|head|body|meta|table|style|title)[\s>]|div[^<>]*+>\s*+<)|MIME-Version:)",
    re.IGNORECASE,
)
_DOCUMENT_MAGIC = (b"%PDF-", b"{\\rtf")
_BINARY_START = 200
_CHARACTERS_A_STRAY_NULL = 200

_BEFORE_JSON = re.compile(r"\s*+(?:(?://|```)[^\n]*+\n\s*+)*+(window\.YTD\.[\w.]+\s*=\s*)?")
_JSON_START = re.compile(r'\{\s*(?:"[^"\n]*"\s*:|\}|$)|\[\s*(?:\{\s*(?:"|$)|"[^"\n]*"\s*[,\]]|\]|$)')
_JSON_LINE = re.compile(r'^\{[ \t]*".*\},?[ \t]*$', re.MULTILINE)


class Table(NamedTuple):
    """An open file's records."""

    name: str
    columns: list[str] | None
    """None for plain lines, and for JSON, where each record has its own."""
    records: Iterator[Record]


@contextmanager
def open_table(
    source: Source,
    vocabulary: Vocabulary,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    on_read: OnRead | None = None,
    on_envelope: OnEnvelope | None = None,
) -> Iterator[Table]:
    """Open a source as a table, whatever its format.

    The content decides the format. The suffix counts only where a line could be a row or plain text.
    """
    with open_source(source, on_read) as opened:
        start = next(opened.chunks, b"")
        opened = opened._replace(chunks=chain([start], opened.chunks))
        if start.startswith(_DOCUMENT_MAGIC):
            raise NamedropError(f"{opened.name} is a PDF or RTF document: save its text as plain text or CSV")
        if not start.startswith((*_WORKBOOK_MAGIC, _PARQUET_MAGIC)):
            yield _text_table(opened, vocabulary, encoding, on_envelope)
            return
        with _on_disk(opened) as path:
            if start.startswith(_PARQUET_MAGIC):
                from namedrop.tables.parquet import read_parquet

                records = read_parquet(path, opened.name)
            else:
                from namedrop.tables.workbook import read_workbook

                records = read_workbook(path, opened.name, vocabulary, sheet)
            try:
                yield _with_columns(opened.name, records)
            finally:
                records.close()  # type: ignore[attr-defined]  # Windows cannot delete an open file


def _with_columns(name: str, records: Iterator[Record]) -> Table:
    """Take the columns from the first record. Parquet with nested columns gets none, and is read as JSON is."""
    first = next(records, None)
    if first is None:
        return Table(name, None, records)
    _, row, _ = first
    is_flat = isinstance(row, dict) and not any(isinstance(cell, dict) for cell in row.values())
    return Table(name, list(row) if is_flat else None, chain([first], records))


@contextmanager
def _on_disk(opened: Opened) -> Iterator[Path]:
    """Yield a path to the bytes, in a temporary file if needed. Workbooks and Parquet keep their index at the end."""
    if opened.path is not None:
        yield opened.path
        return
    import tempfile

    with tempfile.TemporaryDirectory(prefix="namedrop-") as folder:
        path = Path(folder, "table")
        with path.open("wb") as file:
            file.writelines(opened.chunks)
        yield path


def _text_table(opened: Opened, vocabulary: Vocabulary, encoding: str | None, on_envelope: OnEnvelope | None) -> Table:
    name, suffix = opened.name, opened.suffix
    exact_head, exact_rest = _read_head(decode(opened.chunks, name, encoding, translate=False), opened.live)
    head, rest = with_plain_line_ends(exact_head), map(with_plain_line_ends, exact_rest)
    _refuse_binary_and_markup(head, name, suffix)
    before = _BEFORE_JSON.match(head)
    assert before is not None
    start = before.end()
    if suffix in _JSON_SUFFIXES or _JSON_START.match(head, start) or _starts_inside_json(head):
        texts = chain(["\n" * head.count("\n", 0, start) + head[start:]], rest)
        if _is_json_lines(head[start:], suffix):
            return Table(name, None, read_json_lines(split_lines(texts)))
        return Table(name, None, iter(JsonDocument(texts, name, on_envelope)))
    is_table = suffix in _TABLE_SUFFIXES
    layout = find_layout(head.split("\n", HEADER_SEARCH_ROWS), vocabulary, name, is_table=is_table)
    lines = split_lines(chain([head], rest))
    if layout is None:
        return Table(name, None, read_lines(lines, quoted=is_table))
    if vocabulary.exact and vocabulary.exact.issubset(map(str.lower, layout.columns)):
        above = exact_head.split("\n", layout.first_line)[: layout.first_line]
        if not any("\r" in line[:-1] for line in above):  # or else the rows end in a bare \r
            lines = split_lines(chain([exact_head], exact_rest))
    return Table(name, layout.columns, read_rows(lines, layout))


def _refuse_binary_and_markup(head: str, name: str, suffix: str) -> None:
    stray_nulls = max(len(head) // _CHARACTERS_A_STRAY_NULL, head.count("\n"))
    if "\0" in head[:_BINARY_START] and head.count("\0") > stray_nulls:
        raise NamedropError(f"{name} is not text, Excel or Parquet: save it as UTF-8 CSV or JSON Lines")
    if _MARKUP_START.match(head) or (suffix in _MARKUP_SUFFIXES | {".xls"} and head.lstrip().startswith("<")):
        raise NamedropError(
            f"{name} is a web page or XML: export it as JSON or CSV instead, "
            "or open its table in a spreadsheet and save that as .xlsx"
        )


def _read_head(texts: Iterator[str], live: bool) -> tuple[str, Iterator[str]]:
    """Return enough text to tell the format by, and the rest. A live stream is not waited on past its first line."""
    head = ""
    try:
        for text in texts:
            head = (head + text).removeprefix("\ufeff")
            if len(head) >= CHUNK or (live and "\n" in with_plain_line_ends(head.lstrip())):
                break
    except NamedropError as error:
        return head, _failing(error)
    return head, texts


def _failing(error: NamedropError) -> Iterator[str]:
    yield ""
    raise error


def _starts_inside_json(head: str) -> bool:
    """Tell whether JSON Lines start in the middle of a record, as a piece of a split file does."""
    lines = head.split("\n", 3)[1:3]
    return len(lines) == 2 and all(_JSON_LINE.match(line) for line in lines) and head.partition("\n")[0].endswith("}")


def _is_json_lines(head: str, suffix: str) -> bool:
    first, newline, rest = head.partition("\n")
    if first.startswith("["):
        return first.rstrip().endswith("]") and rest.startswith("[")
    if first.rstrip().endswith(("{", "[")):
        return False
    if not newline:  # one long line, which may be a whole document
        return suffix in _JSON_LINES_SUFFIXES
    return first.rstrip(", \t").endswith("}") or suffix in _JSON_LINES_SUFFIXES or bool(_JSON_LINE.match(rest))
