"""GeoNames' dumps: UTF-8 lines of tab-separated fields with no header and no quoting, often in a zip file."""

import re
import zipfile
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from typing import NamedTuple

from namedrop.catalog.entry import Entry
from namedrop.catalog.kinds import ANY_NAME
from namedrop.catalog.sources.columns import new_entry
from namedrop.errors import NamedropError
from namedrop.tables.record import Record, Unreadable
from namedrop.tables.sources import CHUNK, open_source


class _Layout(NamedTuple):
    start: re.Pattern[str]
    fields: list[str]
    """A dash stands for a field that is not kept."""


_LAYOUTS = [
    _Layout(  # allCountries, cities15000 and each country's file
        re.compile(r"\d+\t(?:[^\t]*\t){3}(?:-?[\d.]+\t){2}[A-Z]?\t"),
        "id name ascii_name other_names latitude longitude feature_class feature_code country_code - "
        "admin1_code admin2_code - - population - - timezone -".split(),
    ),
    _Layout(  # admin1CodesASCII and admin2Codes
        re.compile(r"[A-Z]{2}\.[^\t]+\t[^\t]*\t[^\t]*\t\d+$"), "code name ascii_name id".split()
    ),
    _Layout(  # countryInfo
        re.compile(r"[A-Z]{2}\t[A-Z]{3}\t\d{3}\t"),
        "country_code - - - name capital - population continent - - - - - - - id - -".split(),
    ),
]
_CODE_OR_TRANSCRIPTION = re.compile(r"[A-Z]{3}|[a-z][ -~]*")
"""Among a place's other names are airport codes (MAD) and machine transcriptions (ba li), which are not aliases."""

_SNIFFED_LINES = 100  # countryInfo starts with some fifty lines of comments


def is_geonames(line: str) -> bool:
    """Tell whether a line is a row of a dump."""
    return _layout_of(line) is not None


def place_in(line: str, kind: str) -> Entry:
    """Make an entry from a dump's row, with its population as its popularity."""
    if (layout := _layout_of(line)) is None:
        raise Unreadable("it is not a whole row of GeoNames")
    if "\ufffd" in line.split("\t", 2)[1]:
        raise Unreadable("its name is not UTF-8, as GeoNames writes it")
    row = {field: cell for field, cell in zip(layout.fields, line.split("\t"), strict=True) if cell and field != "-"}
    if not (name := row.pop("name", "").strip()):
        raise Unreadable("its name is empty")
    initials = "".join(word[0] for word in name.split())
    others = row.pop("other_names", "").split(",")
    others = [other for other in others if other == initials or not _CODE_OR_TRANSCRIPTION.fullmatch(other)]
    aliases = dict.fromkeys(other.strip() for other in (row.pop("ascii_name", ""), *others))
    population = row.pop("population", "")
    return new_entry(
        name,
        row.pop("id", ""),
        "place" if kind == ANY_NAME else kind,
        tuple(alias for alias in aliases if alias and alias != name),
        None,
        float(population) if population.isdecimal() else None,
        (),
        (),
        row,
    )


def dump_rows(path: str) -> Iterator[Record] | None:
    """Read the rows of a file on disk, or return None if it is not a dump."""
    with closing(_lines(path)) as lines:
        rows = (line for line in islice(lines, _SNIFFED_LINES) if not line.startswith("#"))
        if not is_geonames(next(rows, "")):
            return None
    return ((number, line, line) for number, line in enumerate(_lines(path), 1) if line and not line.startswith("#"))


def _layout_of(line: str) -> _Layout | None:
    width = line.count("\t") + 1
    return next((layout for layout in _LAYOUTS if len(layout.fields) == width and layout.start.match(line)), None)


def _lines(path: str) -> Generator[str, None, None]:
    if not path.lower().endswith(".zip"):
        with open_source(path) as opened:
            yield from _decoded_lines(opened.chunks)
        return
    try:
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if name.endswith(".txt") and name != "readme.txt":
                    with archive.open(name) as member:
                        yield from _decoded_lines(iter(partial(member.read, CHUNK), b""))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise NamedropError(f"{path} cannot be unpacked ({error}): fetch it again, or unzip it first") from error


def _decoded_lines(chunks: Iterable[bytes]) -> Iterator[str]:
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        if len(rest) > CHUNK:  # no row is that long, and a part of one is unreadable
            lines, rest = [*lines, rest], b""
        yield from (line.decode("utf-8-sig", "replace").removesuffix("\r") for line in lines)
    yield rest.decode("utf-8-sig", "replace").removesuffix("\r")
