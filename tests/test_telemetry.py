"""No dependency reports to its maker, or leaves a device id behind."""

import os
import subprocess
import sys

import pytest

SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "DISABLE_TELEMETRY", "DO_NOT_TRACK")
# The user's own worker, which has inherited nothing from namedrop.
UNPICKLING = """
import os, pickle, subprocess, sys
before = dict(os.environ)
from namedrop import Recognizer
code = "import pickle, sys; assert pickle.load(sys.stdin.buffer).tag('landed in Berlin').entities"
subprocess.run([sys.executable, "-c", code], input=pickle.dumps(Recognizer()), env=before, check=True)
"""


def run(folder, *arguments):
    """Run Python with an empty home folder, and list what it leaves there."""
    (home := folder / "home").mkdir()
    kept = {name: value for name, value in os.environ.items() if name not in SWITCHES and not name.startswith("XDG_")}
    homes = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(home))
    subprocess.run([sys.executable, *arguments], cwd=folder, env=kept | homes, check=True, capture_output=True)
    return list(home.rglob("*"))


def test_the_command_and_its_workers_leave_the_home_folder_empty(tmp_path):
    (tmp_path / "posts.txt").write_text("landed in Berlin\n" * 5000)
    assert run(tmp_path, "-m", "namedrop", "tag", "posts.txt", "--jobs", "2", "-o", "results.parquet") == []


def test_the_library_and_a_users_worker_leave_the_home_folder_empty(tmp_path):
    assert run(tmp_path, "-c", UNPICKLING) == []


def test_a_runtime_that_was_imported_first_is_told_to_stop(tmp_path):
    code = (
        "import sys, unittest.mock; runtime = sys.modules['onnxruntime'] = unittest.mock.Mock(); "
        "import namedrop; runtime.disable_telemetry_events.assert_called_once()"
    )
    assert run(tmp_path, "-c", code) == []


@pytest.mark.parametrize("imports", ["namedrop, huggingface_hub.constants", "huggingface_hub.constants, namedrop"])
def test_the_model_hub_sends_no_telemetry(tmp_path, imports):
    pytest.importorskip("huggingface_hub")
    assert run(tmp_path, "-c", f"import {imports}; assert huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY") == []
