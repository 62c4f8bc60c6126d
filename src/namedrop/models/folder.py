"""A model on disk: a folder with a versioned manifest and the files that it lists."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from namedrop.errors import NamedropError
from namedrop.files import atomic_folder
from namedrop.models.base import Model

FORMAT_VERSION = 2
"""In version 1, a network had a table of shifts in place of its decision stage."""

MANIFEST = "model.json"
DEFAULT_FOLDER = Path(__file__).with_name("default")

_BLOCK_BYTES = 1 << 20
_ENGINES = ("neural", "cascade", "nerit", "targetable")
_HOW_TO_FIX = "copy or train it again or, if it came with namedrop, reinstall"


def locate_model(name: str | os.PathLike[str]) -> Path:
    """Return the folder of `default`, of `accurate`, or of the model at a path."""
    if name == "default":
        return DEFAULT_FOLDER
    if name == "accurate":
        package = find_spec("namedrop_accurate")
        if package is None or package.origin is None:
            raise NamedropError(
                "the accurate model is not installed: run `pip install ./accurate` in a clone of namedrop"
            )
        return Path(package.origin).with_name("model")
    return Path(name).resolve()


def read_manifest(folder: Path) -> dict[str, Any]:
    """Return a model's manifest, after checking every file that it lists."""
    if not (folder / MANIFEST).is_file():
        raise NamedropError(f"no model at {folder}: use default, accurate, or a folder that `namedrop train` wrote")
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT_VERSION or manifest["engine"] not in _ENGINES:
            raise NamedropError(f"the model at {folder} comes from a newer namedrop: upgrade namedrop")
        for name, checksum in manifest["files"].items():
            if not (folder / name).is_file() or _checksum(folder / name) != checksum:
                raise NamedropError(f"the model file {folder / name} is missing or damaged: {_HOW_TO_FIX}")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise NamedropError(f"the model file {folder / MANIFEST} is damaged: {_HOW_TO_FIX}") from error
    return manifest


def load_model(name: str | os.PathLike[str]) -> Model:
    """Load `default`, `accurate` or the model at a path, with the engine that its manifest names."""
    folder = locate_model(name)
    manifest = read_manifest(folder)
    engine = import_module(f"namedrop.models.{manifest['engine']}.model")
    try:
        model: Model = engine.load(folder, manifest["settings"])
    except (KeyError, TypeError, ValueError) as error:
        raise NamedropError(f"the model file {folder / MANIFEST} is damaged ({error}): {_HOW_TO_FIX}") from error
    return model


def check_model_target(folder: Path) -> None:
    """Refuse to replace anything but a model or an empty folder. Training calls this before it starts."""
    if not folder.exists():
        return
    own = {MANIFEST}
    if (folder / MANIFEST).is_file():
        try:
            own |= set(json.loads((folder / MANIFEST).read_bytes())["files"])
        except (ValueError, KeyError, TypeError):
            own = set()
    if not folder.is_dir() or {path.name for path in folder.iterdir()} - own:
        raise NamedropError(f"{folder} holds files that are not a model's: choose a new or empty folder")


@contextmanager
def writing_model(folder: Path, engine: str, settings: dict[str, Any]) -> Iterator[Path]:
    """Yield a temporary folder for a model's files. At the end, add the manifest and move it to `folder`."""
    check_model_target(folder)
    with atomic_folder(folder) as partial:
        yield partial
        files = {path.name: _checksum(path) for path in sorted(partial.iterdir())}
        manifest = {"format": FORMAT_VERSION, "engine": engine, "settings": settings, "files": files}
        (partial / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"
