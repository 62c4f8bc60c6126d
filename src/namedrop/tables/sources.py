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
from namedrop.tables.folders import COMPRESSED_SUFFIXES, DATA_SUFFIXES, files_under, suffix_of

Source = str | os.PathLike[str] | BinaryIO
"""A file, a folder, `-` for standard input, or an open binary file."""

OnRead = Callable[[int], object]
"""Told the size of each piece of a file that is read, before any decompression."""

CHUNK = 1 << 16

DATA_ENDINGS = tuple(sorted(DATA_SUFFIXES | COMPRESSED_SUFFIXES))

_MAX_NAMED = 8
_MAGIC_LENGTH = 10
_ZSTD_WINDOW_BITS = 31

_log = logging.getLogger("namedrop")


class Opened(NamedTuple):
    """An open source, as uncompressed bytes."""

    name: str
    suffix: str
    """In lower case, without any suffix for compression."""
    chunks: Iterator[bytes]
    live: bool
    """Whether a read may wait for a writer."""
    path: Path | None
    """Only for an uncompressed file on disk, which can be read in any order."""


def list_files(sources: Iterable[Source], *, quiet: bool = False) -> list[Source]:
    """Return the sources, with each folder replaced by the data files under it, in order of name.

    A warning names what was left out of a folder, unless `quiet` says that it will be listed again.
    """
    files: list[Source] = []
    for source in sources:
        if source == "-" or not isinstance(source, str | os.PathLike):
            files.append(source)
        elif not (path := Path(source)).exists():
            raise NamedropError(f"{path} does not exist: check the path")
        elif not path.is_dir():
            files.append(path)
        else:
            found, skipped = files_under(path)
            if not found:
                only = f" (only {_some_of(skipped, path)})" if skipped else ""
                raise NamedropError(
                    f"the folder {path} holds no text, CSV, Excel, JSON or Parquet file{only}: name a file"
                )
            if skipped and not quiet:
                _log.warning("%s: skipped %s. To read such a file, name it.", path, _some_of(skipped, path))
            files += found
    return files


def _some_of(paths: list[Path], folder: Path) -> str:
    """Name the first few, and those that might be data before pictures and the like."""
    paths = sorted(paths, key=lambda path: suffix_of(path.name) not in DATA_SUFFIXES and not path.is_dir())
    names = ", ".join(str(path.relative_to(folder)) for path in paths[:_MAX_NAMED])
    return f"{names} and {len(paths) - _MAX_NAMED:,} more" if len(paths) > _MAX_NAMED else names


def is_on_disk(source: Source) -> bool:
    """Tell whether a source is a regular file, which can be read twice."""
    return source != "-" and isinstance(source, str | os.PathLike) and Path(source).is_file()


def name_of(source: Source) -> str:
    """Return the name that messages use for a source."""
    if isinstance(source, str | os.PathLike):
        return "stdin" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "input"))


@contextmanager
def open_source(source: Source, on_read: OnRead | None = None) -> Iterator[Opened]:
    """Open a source, and decompress it if its first bytes show gzip, bzip2, xz or Zstandard."""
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
            raise NamedropError(
                f"{name} cannot be read ({error.strerror}): check the path and its permissions"
            ) from error
        unpacked = _decompressor(stream, magic)
        if unpacked is not None:
            stream = stack.enter_context(unpacked)
        path = Path(name) if on_disk and unpacked is None else None
        yield Opened(name, suffix_of(name), _chunks(stream, name), live, path)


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
        return zstd.ZstdFile(stream, options={zstd.DecompressionParameter.window_log_max: _ZSTD_WINDOW_BITS})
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
