"""`namedrop catalog search` and `info`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from namedrop.cli import options
from namedrop.cli.catalog import FILE, say

if TYPE_CHECKING:
    from namedrop.catalog.entry import Entry

_MAX_LIMIT = 10**9

_json_option = click.option("--json", "as_json", is_flag=True, help="Write JSON, one object a line.")


@click.command()
@click.argument("path", metavar="CATALOG", type=FILE)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option(
    "-n", "--limit", type=click.IntRange(0, _MAX_LIMIT), default=20, metavar="N", help="0 is all.  [default: 20]"
)
@_json_option
def search(path: Path, words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Show the entries that fit an id or part of a name.

    Case, accents, spacing and punctuation do not count. With no TEXT, it lists the catalog.
    """
    from namedrop.catalog.store.lookup import look_up
    from namedrop.results.json_lines import to_json

    catalog, query = options.load_catalog([path], None), " ".join(words)
    found = look_up(catalog, query) if query else iter(catalog)
    entries = list(islice(found, limit or None))
    if not entries:
        say(f"Nothing in {path} fits {query!r}" if query else f"{path} is empty")
    elif as_json:
        click.echo(b"\n".join(to_json(_record(entry)) for entry in entries))
    else:
        rows = [(entry.id, entry.type, entry.year or "", " | ".join((entry.name, *entry.aliases))) for entry in entries]
        _show_table([("id", "type", "year", "name | aliases"), *rows])
    if next(found, None):
        say("There are more: pass --limit 0 for all")


@click.command()
@click.argument("path", metavar="CATALOG", type=FILE)
@_json_option
def info(path: Path, as_json: bool) -> None:
    """Check a catalog and count what it holds."""
    from namedrop.catalog.files.compiled import format_version
    from namedrop.results.json_lines import to_json

    kinds: Counter[str] = Counter()
    years: set[int] = set()
    aliases = 0
    for entry in options.load_catalog([path], None):
        kinds[entry.type] += 1
        aliases += len(entry.aliases)
        if entry.year is not None:
            years.add(entry.year)
    version, size = format_version(path), path.stat().st_size
    year_range = [min(years), max(years)] if years else None
    if as_json:
        facts = {"entries": kinds.total(), "aliases": aliases, "types": dict(kinds.most_common()), "years": year_range}
        click.echo(to_json({"file": str(path), "format": version, "bytes": size} | facts))
        return
    _show_table(
        [
            ("file", f"{path}, {size:,} bytes"),
            ("format", f"compiled, version {version}" if version else "a list, not compiled"),
            ("entries", f"{kinds.total():,}"),
            ("aliases", f"{aliases:,}"),
            ("types", ", ".join(f"{kind} {count:,}" for kind, count in kinds.most_common()) or "none"),
            ("years", "{} to {}".format(*year_range) if year_range else "none"),
        ]
    )


def _record(entry: "Entry") -> dict[str, Any]:
    """Return a row that `catalog add` reads back as the same entry."""
    stated = {field.name: getattr(entry, field.name) for field in fields(entry) if field.name != "meta"}
    record = {name: value for name, value in stated.items() if value not in (None, ())}
    # Beside the fields, a column such as `votes` or `year` would be read back as one of them.
    return record | {"meta": dict(entry.meta)} if entry.meta else record


def _show_table(rows: Sequence[Sequence[object]]) -> None:
    from namedrop.results.terminal import printable

    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    click.echo("\n".join(lines).encode())
