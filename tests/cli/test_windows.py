"""The command under Windows' conditions, which are imitated on any system."""

import errno
import json
import os
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import click.core
import pytest

from namedrop import Catalog
from namedrop.cli import windows
from namedrop.cli.main import main


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    """Runs the command from `sys.argv`, which is where Click expands arguments."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(windows, "_is_windows", lambda: True)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["namedrop", *arguments])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capfd.readouterr()
        assert ending.value.code == 0, printed.err
        return [json.loads(line)["text"] for line in printed.out.splitlines()]

    return run


def test_posts_and_names_are_not_expanded(command, monkeypatch):
    monkeypatch.setenv("AAPL", "a variable")
    Path("MASH").touch()
    texts = ["buying $AAPL", "*", "~", "M?SH"]
    assert command("tag", *(part for text in texts for part in ("--text", text))) == texts
    command("catalog", "add", "names.ndc", "M*A*S*H", "$AAPL")
    assert {entry.name for entry in Catalog.load("names.ndc")} == {"M*A*S*H", "$AAPL"}


def test_paths_are_expanded(command, monkeypatch):
    for name in ("a", "b", "[a]"):
        Path(f"{name}.txt").write_text(f"post {name}\n")
    monkeypatch.setenv("POSTS", "b.txt")
    assert command("tag", "./?.txt", "[a].txt", "$POSTS") == ["post a", "post b", "post [a]", "post b"]
    command("catalog", "build", "?.txt", "-o", "built.ndc")
    command("catalog", "add", "added.ndc", "?.txt")
    assert len(Catalog.load("built.ndc")) == len(Catalog.load("added.ndc")) == 2


def test_redirected_output_is_utf_8_whatever_the_code_page(tmp_path):
    text = "😀 so tired"
    (tmp_path / "gold.jsonl").write_text(json.dumps({"text": text, "spans": [{"start": 5, "end": 10, "label": "PER"}]}))
    printed = subprocess.check_output(
        [sys.executable, "-m", "namedrop", "evaluate", "gold.jsonl", "--errors"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert text in printed.decode()


@pytest.mark.parametrize(("is_pipe", "filename", "status"), [(True, None, 141), (True, "a?b", 1), (False, None, 1)])
def test_only_a_closed_pipe_ends_it_quietly(tmp_path, monkeypatch, capsys, is_pipe, filename, status):
    def fail(*_, **__):
        raise OSError(errno.EINVAL, "Invalid argument", filename)

    monkeypatch.setattr(windows, "_is_windows", lambda: True)
    monkeypatch.setattr(main.get_command(None, "tag"), "callback", fail)
    reader, writer = os.pipe()
    with os.fdopen(reader), os.fdopen(writer, "w") as pipe, (tmp_path / "out").open("w") as file:
        with redirect_stdout(pipe if is_pipe else file), pytest.raises(SystemExit) as ending:
            main(["tag"])
        assert (ending.value.code, "Invalid argument" in capsys.readouterr().err) == (status, status == 1)
