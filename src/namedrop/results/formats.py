"""Which writer a file's extension asks for."""

import gzip
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from namedrop.errors import NamedropError
from namedrop.results import delimited
from namedrop.results.conll import conll_lines
from namedrop.results.json_lines import json_lines
from namedrop.results.result import Result

Render = Callable[[Sequence[Result]], bytes]
Assemble = Callable[[Path, BinaryIO], str | None]

_GZIP_LEVEL = 4


class Format(NamedTuple):
    """How to write one type of file."""

    render: Render
    """Turns a batch into bytes. It runs in the workers, so it must be picklable."""
    assemble: Assemble | None = None
    """Makes the file from all those bytes, where they are not the file already. It may return a note for the user."""


def format_of(path: Path) -> Format:
    """Return the format that the path's extension names."""
    suffix = path.suffix.lower()
    if suffix == ".gz" and path.with_suffix("").suffix.lower() not in (".xlsx", ".parquet"):
        render, assemble = format_of(path.with_suffix(""))
        if assemble is None:
            return Format(partial(_render_gzip, render))
        return Format(render, partial(_assemble_gzip, assemble))
    if suffix in ("", ".jsonl", ".ndjson"):
        return Format(json_lines)
    if suffix == ".json":
        return Format(json_lines, _assemble_array)
    if suffix == ".conll":
        return Format(conll_lines)
    if suffix in (".csv", ".tsv"):
        delimiter = "," if suffix == ".csv" else "\t"
        return Format(partial(delimited.render, delimiter=delimiter), partial(delimited.assemble, delimiter=delimiter))
    if suffix == ".xlsx":
        from namedrop.results import excel

        return Format(excel.render, excel.assemble)
    if suffix == ".parquet":
        from namedrop.results import parquet

        return Format(parquet.render, parquet.assemble)
    raise NamedropError(
        f"cannot write a {suffix} file: end the output's name in .jsonl, .json, .csv, .tsv, .xlsx, .parquet or .conll"
    )


def _assemble_array(spool: Path, file: BinaryIO) -> None:
    file.write(b"[")
    with spool.open("rb") as lines:
        file.writelines((b",\n" if number else b"\n") + line[:-1] for number, line in enumerate(lines))
    file.write(b"\n]\n")


def _render_gzip(render: Render, results: Sequence[Result]) -> bytes:
    """Compress one batch. A gzip file is a series of members, so each worker can compress its own."""
    return gzip.compress(render(results), compresslevel=_GZIP_LEVEL, mtime=0)


def _assemble_gzip(assemble: Assemble, spool: Path, file: BinaryIO) -> str | None:
    with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as compressed:
        return assemble(spool, cast(BinaryIO, compressed))
