"""The spans that a review skipped. Training ignores them, but an estimate has to know that they were drawn."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import orjson

from namedrop.tables.sources import list_files


def skipped_spans(paths: Iterable[str | os.PathLike[str]]) -> dict[str, set[tuple[int, int, str]]]:
    """Return the start, end and type of the skipped spans of each text. Only the review page's own files have any."""
    skipped: dict[str, set[tuple[int, int, str]]] = {}
    for file in list_files(paths, quiet=True):
        if not (isinstance(file, str | os.PathLike) and Path(file).is_file()):
            continue
        with Path(file).open("rb") as lines:
            for line in lines:
                # `read_labels` reports a damaged line, and other tools' formats are not lines of JSON.
                with suppress(ValueError, LookupError, TypeError, AttributeError):
                    record = orjson.loads(line)
                    spans = record.get("skipped", ())
                    skipped[record["text"]] = {(span["start"], span["end"], span["type"]) for span in spans}
    return {text: spans for text, spans in skipped.items() if spans}
