"""The bytes of a compiled catalog.

A preamble, a JSON header that lists the arrays of each index, the arrays, and a CRC-32 of all that.
`entry_bytes`, `entry_ends` and `removed` are the lasting part: the other arrays can be made again from them.
"""

import math
import struct
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from namedrop.catalog.entry import Entry, unpack_entry
from namedrop.catalog.index import INDEX_VERSION, Index
from namedrop.errors import NamedropError

FORMAT_VERSION = 1
SUFFIX = ".ndc"

_MAGIC = b"\x89namedrop catalog\r\n\x1a"
_PREAMBLE = struct.Struct(f"<{len(_MAGIC)}sII")  # the magic, the format's version, the header's size
_CHECKSUM = struct.Struct("<I")
_ALIGNMENT = 64

_Arrays = Mapping[str, NDArray[Any]]


class Stored(NamedTuple):
    """The content of a compiled catalog: its indexes, and the rows that are removed from them."""

    indexes: Sequence[Index]
    removed: frozenset[int]
    was_rebuilt: bool = False
    """The file's indexes came from a release that spells or hashes names in another way."""


def format_version(path: Path) -> int | None:
    """Return the file's format version, or None if it does not start as a compiled catalog."""
    if not path.is_file():  # a pipe can be read only once
        return None
    with path.open("rb") as file:
        magic, version, _ = _PREAMBLE.unpack(file.read(_PREAMBLE.size).ljust(_PREAMBLE.size, b"\0"))
    return version if magic == _MAGIC else None


def is_compiled(path: Path) -> bool:
    """Tell whether a file is a compiled catalog, by its first bytes or its suffix.

    The suffix counts so that damage to the first bytes is reported as damage.
    """
    return format_version(path) is not None or path.suffix.lower() == SUFFIX


def write_compiled(path: Path, stored: Stored) -> None:
    """Write a compiled catalog straight to `path`. The caller makes the write atomic."""
    groups = [{"removed": np.array(sorted(stored.removed), np.int64)}, *(index.arrays() for index in stored.indexes)]
    shapes = [{name: (array.dtype.str, array.shape) for name, array in group.items()} for group in groups]
    header = orjson.dumps({"index_version": INDEX_VERSION, "arrays": shapes})
    parts = [memoryview(_PREAMBLE.pack(_MAGIC, FORMAT_VERSION, len(header)) + header)]
    parts += [array.ravel().view(np.uint8).data for group in groups for array in group.values()]
    checksum = 0
    with path.open("wb") as file:
        for part in parts:
            for piece in (part, memoryview(bytes(-len(part) % _ALIGNMENT))):
                file.write(piece)
                checksum = zlib.crc32(piece, checksum)
        file.write(_CHECKSUM.pack(checksum))


def read_compiled(path: Path) -> Stored:
    """Read a compiled catalog. If its indexes are from another index version, rebuild them from its entries."""
    # A mapped file would crash its readers when copied over, and Windows could not replace it.
    content = np.fromfile(path, np.uint8)
    content.flags.writeable = False
    try:
        index_version, (catalog, *groups) = _parse(path, content)
        removed = frozenset(catalog["removed"].tolist())
        names = {field.name for field in fields(Index)}
        if index_version == INDEX_VERSION and all(group.keys() == names for group in groups):
            return Stored([Index(**group) for group in groups], removed)
        return Stored([Index.build(_entries(groups, removed))], frozenset(), was_rebuilt=True)
    except (struct.error, ValueError, LookupError, TypeError) as error:
        raise NamedropError(
            f"{path} is damaged or cut short: restore it from a copy, or run `namedrop catalog build` again"
        ) from error


def _parse(path: Path, content: NDArray[np.uint8]) -> tuple[int, list[_Arrays]]:
    magic, version, header_size = _PREAMBLE.unpack_from(content.data)
    if magic == _MAGIC and version > FORMAT_VERSION:
        raise NamedropError(
            f"{path} is in catalog format {version}, and this release reads up to {FORMAT_VERSION}: upgrade namedrop"
        )
    body = content[: -_CHECKSUM.size]
    if magic != _MAGIC or _CHECKSUM.pack(zlib.crc32(body.data)) != content[len(body) :].tobytes():
        raise ValueError("wrong checksum")
    end = _PREAMBLE.size + header_size
    header = orjson.loads(body[_PREAMBLE.size : end].tobytes())
    groups: list[_Arrays] = []
    for shapes in header["arrays"]:
        groups.append(group := {})
        for name, (dtype, shape) in shapes.items():
            start = end + -end % _ALIGNMENT
            group[name] = np.frombuffer(body.data, dtype, math.prod(shape), start).reshape(shape)
            end = start + group[name].nbytes
    return header["index_version"], groups


def _entries(groups: Sequence[_Arrays], removed: frozenset[int]) -> Iterator[Entry]:
    rows = (group["entry_bytes"][start:end] for group in groups for start, end in pairwise(group["entry_ends"]))
    return (unpack_entry(packed.tobytes()) for row, packed in enumerate(rows) if row not in removed)
