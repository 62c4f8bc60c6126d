"""Results as highlighted text."""

import re
from collections.abc import Iterable

from namedrop.results.cells import Cell
from namedrop.results.result import Entity, Result

# Control characters could move the cursor or retitle the window, and direction overrides could reorder the line.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_DIM, _CATALOG, _PATTERN = "2", "1;32", "34"
_NAMES = {"PERSON": "1;35", "ORGANIZATION": "1;36", "LOCATION": "1;33", "WORK": "36", "PRODUCT": "35", "EVENT": "33"}


def printable(text: str) -> str:
    """Escape line breaks and other control characters, so that a terminal shows one line and obeys none of them."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def printable_json(lines: str) -> str:
    """Escape, in JSON's own way, the controls that JSON allows and a terminal obeys."""
    return _UNSAFE.sub(lambda found: found[0] if found[0] == "\n" else f"\\u{ord(found[0]):04x}", lines)


def printable_cells(row: Iterable[Cell]) -> list[Cell]:
    """Escape the control characters in a row of a table, except line breaks, which CSV quotes."""
    return ["\n".join(map(printable, cell.split("\n"))) if isinstance(cell, str) else cell for cell in row]


def highlighted(results: Iterable[Result], *, color: bool) -> bytes:
    """Render a line for each post, with its entities in brackets, and under it any explained candidates."""

    def paint(text: str, style: str) -> str:
        return f"\x1b[{style}m{printable(text)}\x1b[0m" if color else printable(text)

    parts = []
    for result in results:
        parts += [paint(str(result.post.id), _DIM), "  "]
        shown = 0
        for entity in result.entities:
            style = _CATALOG if entity.entry else _NAMES.get(entity.type, _PATTERN)
            parts += [printable(result.text[shown : entity.start]), paint(f"[{entity.text}]", style)]
            parts.append(paint(f"({_label(entity)})", _DIM))
            shown = entity.end
        parts += [printable(result.text[shown:]), "\n"]
        for explanation in result.candidates or ():
            candidate, outcome = explanation
            line = f'    {outcome:<10}  {candidate.score:.2f}  {candidate.match:<12}  "{candidate.text}" -> '
            parts += [paint(line + _label(candidate), _CATALOG if outcome == "accepted" else _DIM), "\n"]
            for side, reasons in (("for", explanation.reasons_for), ("against", explanation.reasons_against)):
                parts += [paint(f"        {side}: {'; '.join(reasons)}", _DIM), "\n"] if reasons else []
    return "".join(parts).encode()


def _label(entity: Entity) -> str:
    if entity.entry is None:
        return entity.type
    return f"{entity.type}: {entity.entry.name}" + (f", {entity.entry.year}" if entity.entry.year else "")
