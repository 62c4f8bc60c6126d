"""Take the networks that training starts from out of the repository's history."""

import subprocess
from pathlib import Path

from namedrop.errors import NamedropError
from namedrop.files import atomic_folder

START_COMMIT = "18ca434"

_ROOT = Path(__file__).parents[1]
_FOLDERS = {"small": "src/namedrop/models/default", "large": "accurate/namedrop_accurate/model"}


def copy_start(name: str, target: Path) -> None:
    """Write the `small` or the `large` model folder of `START_COMMIT`."""
    folder = f"{START_COMMIT}:{_FOLDERS[name]}"
    with atomic_folder(target) as partial:
        for file in git("ls-tree", "--name-only", folder).decode().split():
            (partial / file).write_bytes(git("show", f"{folder}/{file}"))


def git(*arguments: str) -> bytes:
    """Run git in the checkout, and return what it prints."""
    try:
        return subprocess.run(["git", *arguments], cwd=_ROOT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise NamedropError("the recipe needs git and a clone with its whole history") from error
