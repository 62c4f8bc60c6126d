"""Find the header among a table's first rows.

It is the first row that holds a known column name, unless that row is a title or a detail of the export. A row under
one that is as wide is data, whatever its cells say.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from namedrop.errors import NamedropError
from namedrop.tables.columns import Vocabulary, cell_text, column_key

HEADER_SEARCH_ROWS = 30

BARE_HEADERS = frozenset(["name", "title", "text"])
"""Words that head a column, and are hardly ever a value or the title of a table."""

_DETAIL_WIDTH = 2
"""Of a row such as `Title,Weekly report`."""

Rows = Sequence[Sequence[Any]]


class Header(NamedTuple):
    """A row that could be the header."""

    row: int
    """Counted from 0."""
    has_main: bool
    """Whether it names the column that the reader cannot do without."""
    known: int
    """How many of its names the reader knows."""
    width: int
    under_gap: bool

    @property
    def score(self) -> tuple[bool, int, int]:
        """What ranks the headers of different sheets, or those that different delimiters give."""
        return self.has_main, self.known, self.width


def find_header(rows: Rows, vocabulary: Vocabulary) -> Header | None:
    """Return the header, or None if no row that could be one has a known name."""
    best = None
    for header in _candidates(rows[:HEADER_SEARCH_ROWS], vocabulary):
        if best is None or _is_above_table(best, header, rows):
            best = header
    return best


def check_header(header: Header, rows: Rows, vocabulary: Vocabulary, name: str) -> None:
    """Raise NamedropError if a header with a single known name may well be a row of data."""
    if header.known > 1 or header.width == 1:
        return
    known = vocabulary.main | vocabulary.others
    keys = _keys(rows[header.row])
    column = next(column for column, key in enumerate(keys) if key in known)
    word = cell_text(rows[header.row][column]).strip()
    if keys[column] in BARE_HEADERS:
        return
    below = [each[column] for each in map(_keys, rows[header.row + 1 :]) if len(each) > column and each != keys]
    above = rows[header.row - 1] if header.row and not header.under_gap else ()
    if width_of(above) == _DETAIL_WIDTH and not known.isdisjoint(_keys(above)):
        cause = f"either the row with {word!r} or the one above it could be the header"
        raise NamedropError(f"{name}: {cause}: remove any rows above the header, and give every column a name")
    if 2 * sum(key in known for key in below) > len(below):
        cause = f"{word!r} seems to be a value, as the cells under it are"
        raise NamedropError(f"{name} has no header ({cause}): add a first row that names the columns")


def width_of(row: Sequence[Any]) -> int:
    """Count the cells up to the last filled one. pandas and R leave the first cell of a header empty."""
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell_text(cell).strip()), 0)


def _keys(row: Sequence[Any]) -> list[str]:
    """Spell each cell as a column's key. One that ends in a colon is a label, and names no column."""
    cells = map(cell_text, row[: width_of(row)])
    return ["" if cell.rstrip().endswith(":") else column_key(cell) for cell in cells]


def _candidates(rows: Rows, vocabulary: Vocabulary) -> Iterator[Header]:
    """Yield the rows with a known name that could start a table: after a gap, or where the rows get wider."""
    widest = previous = 0
    for index, row in enumerate(rows):
        keys = _keys(row)
        width, under_gap = len(keys), not previous
        if (under_gap and width >= widest) or (width > widest and _mostly_wider(rows[index + 1 :], widest)):
            main = vocabulary.main.intersection(keys)
            if known := len(main | vocabulary.others.intersection(keys)):
                yield Header(index, bool(main), known, width, under_gap)
        widest, previous = max(widest, width), width


def _mostly_wider(rows: Rows, width: int) -> bool:
    """Tell a wider table from one row that has an unquoted comma."""
    lengths = [len(row) for row in rows if width_of(row)]
    return 2 * sum(length > width for length in lengths) >= len(lengths)


def _is_above_table(earlier: Header, later: Header, rows: Rows) -> bool:
    """Tell whether the earlier row is only a title or a detail above the later one's table."""
    is_wider = later.width > earlier.width
    if earlier.width > _DETAIL_WIDTH:
        return is_wider and later.known > earlier.known
    if (later.has_main, later.known) != (earlier.has_main, earlier.known):
        return (later.has_main, later.known) > (earlier.has_main, earlier.known)
    return is_wider and not (earlier.width == 1 and _keys(rows[earlier.row])[0] in BARE_HEADERS)
