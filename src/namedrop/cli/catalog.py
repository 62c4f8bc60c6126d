"""`namedrop catalog`: building and changing a compiled catalog."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from namedrop.batch.cores import without_overheads
from namedrop.cli import options
from namedrop.cli.tagging import EXIT_UNREADABLE
from namedrop.cli.windows import PathExpandingGroup, expand_path

if TYPE_CHECKING:
    from namedrop.catalog.entry import Entry

FILE = click.Path(path_type=Path, readable=False)

_LAZY_COMMANDS = {
    "search": "catalog_inspect:search",
    "info": "catalog_inspect:info",
    "fetch": "catalog_fetch:command",
    "suggest": "suggest:command",
}
_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_MAX_LISTED = 10
_YEAR = click.IntRange(-9999, 9999)


class _Commands(PathExpandingGroup):
    """Also offers the subcommands of other modules, and imports each only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *_LAZY_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _LAZY_COMMANDS:
            return self.commands.get(cmd_name)
        module, name = _LAZY_COMMANDS[cmd_name].split(":")
        found: click.Command = getattr(import_module(f"namedrop.cli.{module}"), name)
        return found


@click.group("catalog", cls=_Commands)
def command() -> None:
    """Build, change, search and fetch catalogs.

    A compiled catalog opens at once however large it is, and can be changed while it is in use.

    \b
    Examples:
      namedrop catalog build films.csv --type film -o films.ndc
      namedrop catalog add films.ndc "Wicked" --type film --year 2024
      namedrop catalog search films.ndc dune
    """


def _list_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options that say how to read a list. The command gets `reading`, for `Catalog.load`."""

    @click.option("--name-column", metavar="NAME", help="The column with the names, if it has no usual name.")
    @click.option("--title-type", "title_types", multiple=True, metavar="TYPE", help="An IMDb titleType to keep.")
    @click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
    @click.option("--encoding", metavar="NAME", help="The encoding of a text file that is misread without it.")
    @wraps(function)
    def gathered(**given_options: Any) -> None:
        from namedrop.batch.unreadable import UnreadableFile

        reading = {
            name: given_options.pop(name) or None for name in ("name_column", "title_types", "sheet", "encoding")
        }
        with closing(UnreadableFile(None)) as unreadable, without_overheads():
            function(reading=reading | {"on_bad": unreadable.save}, **given_options)
        if unreadable.count:
            say(f"Unreadable rows: {unreadable.count:,}, saved in {unreadable.path}. The first is {unreadable.first}")
            raise click.exceptions.Exit(EXIT_UNREADABLE)

    return gathered


@command.command()
@click.argument("sources", metavar="FILE...", nargs=-1, required=True, type=FILE)
@click.option("-o", "--output", type=FILE, metavar="FILE", help="The file to write.  [default: the first FILE as .ndc]")
@options.type_option
@_list_options
def build(sources: tuple[Path, ...], output: Path | None, kind: str | None, reading: dict[str, Any]) -> None:
    """Compile lists of names into one file."""
    from namedrop.catalog.catalog import Catalog
    from namedrop.catalog.files.compiled import SUFFIX
    from namedrop.catalog.files.save import check_writable
    from namedrop.results.guard import refuse_overwrite

    if output is None:
        first = sources[0].absolute()
        output = Path((first.with_suffix("") if first.suffix in _COMPRESSED_SUFFIXES else first).stem + SUFFIX)
        if output.exists():  # it may hold names that were added since
            raise click.ClickException(f"{output} exists: pass -o {output} to replace it, or use `catalog add`")
    refuse_overwrite(output, sources)
    check_writable(output)
    catalog = Catalog.load(*sources, type=kind, **reading)
    if not len(catalog) and output.exists():
        raise click.ClickException(f"found no names, so {output} is left as it was: check {sources[0]}")
    catalog.save(output)
    say(f"Wrote {output}. Entries: {len(catalog):,}")


@command.command()
@click.argument("path", metavar="CATALOG", type=FILE)
@click.argument("given", metavar="NAME|FILE...", nargs=-1)
@click.option("--from", "files", multiple=True, type=FILE, metavar="FILE", help="A list to add, whatever its suffix.")
@options.type_option
@click.option("--id", default="", metavar="ID", help="The name's id.")
@click.option("--alias", "aliases", multiple=True, metavar="NAME", help="Another name for it. Repeat it for several.")
@click.option("--year", type=_YEAR, metavar="YEAR", help="Its year of release.")
@click.option("--popularity", type=float, metavar="NUMBER", help="Higher wins among entries with one name.")
@click.option("--require", multiple=True, metavar="WORDS", help="A post must hold one of these.")
@click.option("--exclude", multiple=True, metavar="WORDS", help="A post must hold none of these.")
@click.option("--replace", is_flag=True, help="Replace known entries whole, and do not merge into them.")
@_list_options
def add(
    path: Path,
    given: tuple[str, ...],
    files: tuple[Path, ...],
    kind: str | None,
    replace: bool,
    reading: dict[str, Any],
    **fields: Any,
) -> None:
    """Add names or lists, or update entries.

    An entry that the catalog has keeps its aliases, and whatever else is not given. An argument that ends like a
    list (.txt, .csv, .xlsx, .jsonl...) is a file, and a folder that exists is read whole.
    """
    from namedrop.catalog.files.compiled import SUFFIX
    from namedrop.catalog.files.load import read_by_id
    from namedrop.catalog.files.save import check_writable
    from namedrop.catalog.store import editing
    from namedrop.catalog.store.changes import merge_into
    from namedrop.tables.sources import DATA_ENDINGS

    names = [name for name in given if not (name.lower().endswith((*DATA_ENDINGS, SUFFIX)) or _is_folder(name))]
    files += tuple(Path(file) for name in given if name not in names for file in expand_path(name))
    _check_add_usage(names, files, fields)

    check_writable(path)
    named = [_entry(name, kind, **fields) for name in names]
    entries = [*read_by_id(files, kind, **reading).values(), *named] if files else named
    is_new = not path.exists()
    with editing(path) as catalog:
        changes = merge_into(catalog, entries, overwrite=replace)
    for verb, changed in zip(("Added", "Updated", "Already there"), changes, strict=True):
        _report(verb, changed)
    say(f"{'Created' if is_new else 'Saved'} {path}. Entries: {len(catalog):,}")


@command.command()
@click.argument("path", metavar="CATALOG", type=click.Path(path_type=Path, exists=True))
@click.argument("names", metavar="NAME|ID...", nargs=-1)
@click.option("--id", "ids", multiple=True, metavar="ID", help="An id that is not to be read as a name.")
@click.option("--all", "every", is_flag=True, help="Remove every entry that a name fits.")
def remove(path: Path, names: tuple[str, ...], ids: tuple[str, ...], every: bool) -> None:
    """Remove entries by name or id.

    If one is not found, nothing is removed.
    """
    if not names and not ids:
        raise click.UsageError("Give the catalog, and then the names or ids to remove.")

    from namedrop.catalog.store import editing
    from namedrop.catalog.store.changes import remove_from

    with editing(path) as catalog:
        removed = remove_from(catalog, names, ids, every=every)
    _report("Removed", removed)
    say(f"Saved {path}. Entries: {len(catalog):,}")


def _check_add_usage(names: Sequence[str], files: Sequence[Path], fields: dict[str, Any]) -> None:
    if not names and not files:
        raise click.UsageError("Give the catalog, and then the names or files to add.")
    if files and any(value not in (None, "", ()) for value in fields.values()):
        raise click.UsageError("Options such as --id and --alias describe a NAME. A file has columns for them.")
    if (fields["id"] or fields["aliases"]) and len(names) > 1:
        raise click.UsageError("--id and --alias describe one name. Put quotes around a name that has spaces.")


def _entry(written: str, kind: str | None, year: int | None, **fields: Any) -> "Entry":
    """Build an entry from a name on the command line, which is parsed like a line of a list."""
    from namedrop.catalog.entry import Entry
    from namedrop.catalog.sources.titles import parse_title

    title = parse_title(written.strip())
    return Entry(title.name, type=kind or "", year=title.year if year is None else year, **fields)


def _is_folder(argument: str) -> bool:
    return os.path.isdir(argument)  # noqa: PTH112  # Path takes "" for ".", and fails on a long name


def say(line: str) -> None:
    """Print a line on stderr, without control characters."""
    from namedrop.results.terminal import printable

    click.echo(printable(line), err=True)


def _report(verb: str, entries: Sequence["Entry"]) -> None:
    if len(entries) > _MAX_LISTED:
        say(f"{verb}: {len(entries):,} entries")
        return
    for entry in entries:
        say(f"{verb}: {entry.name} ({entry.type}{f', {entry.year}' if entry.year else ''}, id {entry.id})")
