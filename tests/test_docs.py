"""The docs' examples run, their links lead somewhere, and the Python reference is complete."""

import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import namedrop
from namedrop.catalog.sources import read_entries
from namedrop.catalog.store import editing
from namedrop.integrations.counts import counts, pairs
from namedrop.integrations.frames import mentions
from namedrop.integrations.spark import with_entities
from namedrop.posts.read import BadRecord, ReadCounts, post_from_record

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(<!-- not run -->\n)?^```(python|sh)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# One interpreter runs a page's blocks in order, so that each sees the names and files of those before it.
RUNNER = """
import subprocess
names = {{"__name__": "__main__"}}
for language, code in {blocks!r}:
    exec(code, names) if language == "python" else subprocess.run(["bash", "-e", "-c", code], check=True)
"""
PUBLIC = [
    *(getattr(namedrop, name) for name in namedrop.__all__),
    *(BadRecord, ReadCounts, post_from_record, read_entries, editing, counts, pairs, mentions, with_entities),
]
INTERNAL = {"Catalog.matcher", "ReadCounts.add_bytes", "ReadCounts.add_columns"}


def blocks_of(page):
    return [(language, code) for skip, language, code in BLOCK.findall(page.read_text(encoding="utf-8")) if not skip]


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for bash")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run = subprocess.run(
        [sys.executable, "-c", RUNNER.format(blocks=blocks_of(page))],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", prose_of(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def names_to_document(public):
    """Return a function's arguments, or a class's own fields and methods with their arguments."""
    if not inspect.isclass(public):
        return set(inspect.signature(public).parameters)
    names = set()
    for name in vars(public):
        if name == "__init__" or not (name.startswith("_") or f"{public.__name__}.{name}" in INTERNAL):
            names.add(name)
            if inspect.isroutine(member := getattr(public, name)):
                names |= names_to_document(member)
    return names - {"__init__", "self"}


@pytest.mark.parametrize("public", PUBLIC, ids=lambda public: public.__name__)
def test_python_reference_is_complete(public):
    reference = prose_of(ROOT / "docs" / "python.md")
    section = re.search(rf"(?ms)^## {public.__name__}\n(.*?)(?=^## |\Z)", reference)
    assert section, f"docs/python.md has no section for {public.__name__}"
    documented = {word for code in re.findall(r"`([^`]+)`", section[1]) for word in re.findall(r"\w+", code)}
    assert names_to_document(public) - documented == set()
