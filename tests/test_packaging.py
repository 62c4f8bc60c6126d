"""The package runs outside the checkout, from a wheel and from a git URL."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]
ALONE = ["--no-deps", "--no-build-isolation"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([*PIP, "wheel", *ALONE, "--wheel-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def tag_after_installing(source, folder):
    subprocess.run([*PIP, "install", *ALONE, "--target", folder, source], check=True)
    code = "import namedrop.cli.main as cli; print(cli.__file__, flush=True); cli.main()"
    command = [sys.executable, "-c", code, "tag", "--text", "landed in Berlin"]
    output = subprocess.check_output(command, cwd=folder, env=os.environ | {"PYTHONPATH": str(folder)}, text=True)
    location, record = output.splitlines()
    assert Path(location).is_relative_to(folder)
    return [entity["text"] for entity in json.loads(record)["entities"]]


def test_the_wheel_holds_the_model_and_needs_no_torch(wheel):
    with zipfile.ZipFile(wheel) as archive:
        assert "namedrop/models/default/model.onnx" in archive.namelist()
        assert max(item.file_size for item in archive.infolist()) < 50_000_000
        metadata = archive.read(next(name for name in archive.namelist() if name.endswith("METADATA"))).decode()
    assert all("extra ==" in line for line in metadata.splitlines() if line.startswith("Requires-Dist: torch"))


def test_it_runs_from_the_wheel(wheel, tmp_path):
    assert tag_after_installing(wheel, tmp_path) == ["Berlin"]


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_it_runs_from_a_git_url(tmp_path):
    assert tag_after_installing(f"git+{ROOT.as_uri()}", tmp_path) == ["Berlin"]
