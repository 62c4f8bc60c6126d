import csv
import io
import json
import re
from itertools import count

import pytest
from click.testing import CliRunner

from namedrop.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: CliRunner().invoke(main, list(map(str, arguments)), **options)


@pytest.fixture
def record():
    """A result from a text in which `[[Dune]]` is a film and `[[Ana|PERSON]]` an open entity."""
    ids = count(1)

    def make(marked, when=None, score=0.9, **fields):
        text, entities = "", []
        for at, part in enumerate(re.split(r"\[\[(.*?)\]\]", marked, flags=re.DOTALL)):
            if at % 2:
                part, _, kind = part.partition("|")
                entity = {"start": len(text), "end": len(text) + len(part), "text": part, "score": score}
                film = {"type": "film", "match": "full", "entry": {"id": f"f-{part.lower()}", "name": part.title()}}
                entities.append(entity | ({"type": kind} if kind else film))
            text += part
        return (
            {"id": str(next(ids)), "text": text, "entities": entities} | ({"created_at": when} if when else {}) | fields
        )

    return make


@pytest.fixture
def save(tmp_path):
    def write(records, name="results.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(each) + "\n" for each in records))
        return name

    return write


@pytest.fixture
def table(run):
    """The rows that a command prints as CSV."""

    def rows(*arguments, **options):
        done = run(*arguments, **options)
        assert done.exit_code == 0, done.output
        return list(csv.DictReader(io.StringIO(done.stdout, newline="")))

    return rows
