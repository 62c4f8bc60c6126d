"""From a path, a folder or standard input to uncompressed bytes."""

import io
import logging
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from namedrop.errors import NamedropError

Source = str | os.PathLike[str] | BinaryIO
"""A file, a folder, `-` for standard input, or an open binary file."""

OnRead = Callable[[int], object]
"""Told the size of each piece of a file that is read, before any decompression."""

CHUNK = 1 << 16

_COMPRESSED = {".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd"}
_SUFFIXES = {"", ".txt", ".csv", ".tsv", ".tab", ".dat", ".json", ".jsonl", ".ndjson", ".parquet", ".pq"}
_SUFFIXES |= {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
DATA_ENDINGS = tuple(sorted((_SUFFIXES | _COMPRESSED) - {""}))
_NOT_DATA = re.compile(r"[._]|~\$|(readme|licen[cs]e|copying|notice|provenance|changelog)(?![a-z])", re.IGNORECASE)
_ARCHIVED_POSTS = re.compile(r"tweets?(-part\d+)?\.js|outbox\.json")
_MAGIC_LENGTH = 10

_log = logging.getLogger("namedrop")


class Opened(NamedTuple):
    name: str
    suffix: str
    """In lower case, less any suffix for compression."""
    chunks: Iterator[bytes]
    live: bool
    """Whether a read may wait for a writer."""
    path: Path | None
    """Only for an uncompressed file on disk, which can be read in any order."""


def list_files(sources: Iterable[Source]) -> list[Source]:
    """The sources, with each folder replaced by the data files under it, in order of name."""
    files: list[Source] = []
    for source in sources:
        if source == "-" or not isinstance(source, str | os.PathLike):
            files.append(source)
        elif not (path := Path(source)).exists():
            raise NamedropError(f"{path} does not exist: check the path")
        elif not path.is_dir():
            files.append(path)
        elif found := _files_under(path):
            files += found
        else:
            raise NamedropError(f"the folder {path} holds no text, CSV, Excel, JSON or Parquet file: name a file")
    return files


def _files_under(folder: Path) -> list[Path]:
    paths = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not path.name.endswith(".unreadable.jsonl")
        and not any(_NOT_DATA.match(part) for part in path.relative_to(folder).parts)
    )
    # An account's export keeps likes, followers and private messages beside its posts.
    if archived := [path for path in paths if _ARCHIVED_POSTS.fullmatch(path.name)]:
        exports = {path.parent.parent if path.parent.name == "data" else path.parent for path in archived}
        accounts = {home for home in exports if (home / "actor.json").exists() or (home / "data/account.js").exists()}
        paths = [path for path in paths if path in archived or accounts.isdisjoint(path.parents)]
    others = {path for path in paths if _suffix(path.name) not in _SUFFIXES}.difference(archived)
    if others:
        _log.warning("%s: passed over %d file(s) of other types, such as %s", folder, len(others), min(others).name)
    return [path for path in paths if path not in others]


def _suffix(name: str) -> str:
    path = Path(name.lower())
    return Path(path.stem).suffix if path.suffix in _COMPRESSED else path.suffix


def is_on_disk(source: Source) -> bool:
    """Whether a source can be read twice."""
    return source != "-" and isinstance(source, str | os.PathLike) and Path(source).is_file()


def name_of(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return "stdin" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "input"))


@contextmanager
def open_source(source: Source, on_read: OnRead | None = None) -> Iterator[Opened]:
    name, on_disk = name_of(source), is_on_disk(source)
    with ExitStack() as stack:
        try:
            if source == "-":
                file: Any = sys.stdin.buffer
            elif isinstance(source, str | os.PathLike):
                file = stack.enter_context(Path(source).open("rb"))
            else:
                file = source
            live = not file.seekable()
            stream: Any = io.BufferedReader(_Arriving(file, on_read), CHUNK)
            magic = stream.peek(_MAGIC_LENGTH)
        except OSError as error:
            raise NamedropError(f"{name} cannot be read ({error.strerror}): check the path and its rights") from error
        unpacked = _decompressor(stream, magic)
        if unpacked is not None:
            stream = stack.enter_context(unpacked)
        path = Path(name) if on_disk and unpacked is None else None
        yield Opened(name, _suffix(name), _chunks(stream, name), live, path)


class _Arriving(io.RawIOBase):
    """Gives what has arrived without waiting for more, and leaves the file open."""

    def __init__(self, file: Any, on_read: OnRead | None) -> None:
        self._read = getattr(file, "read1", file.read)
        self._on_read = on_read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        if self._on_read:
            self._on_read(len(data))
        return len(data)


def _decompressor(stream: Any, magic: bytes) -> Any:
    if magic.startswith(b"\x1f\x8b"):
        import gzip

        return gzip.GzipFile(fileobj=stream)
    if re.match(rb"BZh[1-9](1AY&SY|\x17rE8P)", magic):
        import bz2

        return bz2.BZ2File(stream)
    if magic.startswith(b"\xfd7zXZ\0"):
        return lzma.LZMAFile(stream)
    if re.match(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", magic):
        zstd = _zstd()
        # Reddit's dumps are written with a 2 GB window, which a decoder refuses unless told.
        return zstd.ZstdFile(stream, options={zstd.DecompressionParameter.window_log_max: 31})
    return None


def _zstd() -> Any:
    from importlib import import_module

    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


def _chunks(stream: Any, name: str) -> Iterator[bytes]:
    try:
        while chunk := stream.read1(CHUNK):
            yield chunk
    except EOFError as error:
        raise NamedropError(f"{name} is cut short, so only its first part was read: fetch or copy it again") from error
    except (OSError, zlib.error, lzma.LZMAError, _zstd().ZstdError) as error:
        raise NamedropError(f"{name} is damaged ({error}): fetch or copy it again") from error
