"""What `count`, `report` and `catalog suggest` have in common."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import tzinfo
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from namedrop.cli import options
from namedrop.cli.tagging import EXIT_UNREADABLE
from namedrop.errors import NamedropError
from namedrop.files import atomic_file
from namedrop.results.guard import refuse_overwrite

if TYPE_CHECKING:
    from namedrop.reports.study import Study
    from namedrop.results.cells import Cell
    from namedrop.tables.record import OnBad

SOURCE = click.Path(readable=False, allow_dash=True)
TARGET = click.Path(path_type=Path, readable=False, allow_dash=True)
_FILE = click.Path(path_type=Path, readable=False)

_WIDEST_CELL = 60
_ROWS_PER_BLOCK = 10_000


def _zone(context: click.Context, option: click.Parameter, name: str) -> tzinfo:
    from namedrop.reports.periods import time_zone

    try:
        return time_zone(name)
    except NamedropError as error:
        raise click.BadParameter(str(error)) from error


def results_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the argument and the options that `count` and `report` share."""
    shared = (
        click.argument("sources", metavar="RESULTS...", nargs=-1, required=True, type=SOURCE),
        click.option(
            "--timezone", "--tz", "zone", default="UTC", callback=_zone, metavar="ZONE",
            help="Where a day begins, such as Europe/Madrid.  [default: UTC]",
        ),
        click.option(
            "--labels", multiple=True, type=_FILE, metavar="FILE",
            help="Judgements from the review page, which correct the counts.",
        ),
        click.option(
            "-c", "--catalog", "catalogs", multiple=True, type=_FILE, metavar="FILE",
            help="The names to compare. Each gets a row, even if it was never found.",
        ),
        click.option("--exclude", multiple=True, metavar="NAME", help="Leave out this name or id."),
        click.option("--exclude-type", "exclude_types", multiple=True, metavar="TYPE", help="Leave out this type."),
        click.option("--groups", type=_FILE, metavar="FILE", help="Corrected groups from count --save-groups."),
        click.option("--no-grouping", is_flag=True, help="Give each spelling and type of an open entity its own row."),
        options.pseudonyms_option,
    )  # fmt: skip
    for option in reversed(shared):
        command = option(command)
    return command


def inputs_of(sources: Sequence[str], asked: dict[str, Any]) -> list[str | Path]:
    """List the files that a command reads, given the values of `results_options`."""
    others = [path for path in (asked["groups"], asked["key_file"]) if path and path.exists()]
    return [*sources, *asked["labels"], *asked["catalogs"], *others]


def study_of(
    *, by: Sequence[str], labels: Sequence[Path], catalogs: Sequence[Path], no_grouping: bool, key_file: Path | None,
    weight: str | None = None, **others: Any,
) -> "Study":  # fmt: skip
    """Build a `Study` from the values of `results_options`, loading the files that they name."""
    from namedrop.reports.corrections import Corrections
    from namedrop.reports.study import Study

    catalog = options.load_catalog(catalogs, None) if catalogs else None
    pseudonyms = None
    if key_file:
        from namedrop.results.pseudonyms import Pseudonyms, read_key

        pseudonyms = Pseudonyms(read_key(key_file), catalog or (), [*by, *([weight] if weight else [])])
    review = Corrections(labels) if labels else None
    return Study(by, weight, catalog, not no_grouping, review=review, pseudonyms=pseudonyms, **others)


def _file(output: Path | None) -> Path | None:
    """Return the output's path, or None for standard output."""
    return None if str(output) == "-" else output


def check_output(output: Path | None, inputs: Iterable[str | Path], suffixes: Sequence[str]) -> None:
    """Refuse an output that is an input, has the wrong suffix or has no folder. Call this before the work starts."""
    from namedrop.tables.sources import list_files

    output = _file(output)
    refuse_overwrite(output or "-", list_files(inputs, quiet=True))  # type: ignore[arg-type]
    if output is None:
        return
    if output.suffix.lower() not in suffixes or output.is_dir():
        raise NamedropError(f"cannot write {output}: name a file that ends in {' or '.join(suffixes)}")
    if not output.parent.is_dir():
        raise NamedropError(f"there is no folder {output.parent} to write {output.name} in: create it")


@contextmanager
def writing(output: Path | None) -> Iterator[BinaryIO]:
    """Open standard output, or a file that appears only when it is complete."""
    if (output := _file(output)) is None:
        yield sys.stdout.buffer
        sys.stdout.flush()
    else:
        with atomic_file(output) as partial, partial.open("wb") as file:
            yield file


@contextmanager
def setting_aside(output: Path | None) -> Iterator["OnBad"]:
    """Yield a callback that saves unreadable records. If there are any, report them and exit with status 3."""
    from namedrop.batch.unreadable import UnreadableFile

    beside = output.with_name(f"{output.name}.unreadable.jsonl") if output and _file(output) else None
    with closing(UnreadableFile(beside)) as unreadable:
        yield unreadable.save
    if unreadable.count:
        unreadable.report()
        raise click.exceptions.Exit(EXIT_UNREADABLE)


def write_csv(output: Path | None, header: Sequence[str], rows: Iterable[Sequence["Cell"]]) -> None:
    """Write rows as CSV, or as TSV if the suffix says so. A file gets a byte order mark, for Excel."""
    from namedrop.results.delimited import delimited_rows
    from namedrop.results.terminal import printable_cells

    delimiter = "\t" if output and output.suffix.lower() == ".tsv" else ","
    lines: Iterator[Sequence[Cell]] = chain([header], rows)
    if not _file(output):  # a pipe may end in a terminal
        lines = map(printable_cells, lines)
    with writing(output) as file:
        file.write("\ufeff".encode() if _file(output) else b"")
        while block := delimited_rows(islice(lines, _ROWS_PER_BLOCK), delimiter):
            file.write(block)


def show_table(header: Sequence[str], rows: Sequence[Sequence["Cell"]], optional: Sequence[str] = ()) -> None:
    """Print a table for a terminal, without empty columns. Drop the `optional` ones in turn while it is too wide."""
    from tabulate import tabulate

    from namedrop.reports.evidence import clipped
    from namedrop.results.terminal import printable

    def shown(name: str, cell: "Cell") -> str:
        if isinstance(cell, int | float) and name != "year":
            return f"{cell:.2%}" if "share" in name else f"{cell:,}".removesuffix(".0")
        return clipped(printable(str(cell or "")), _WIDEST_CELL // 2 if name == "spellings" else _WIDEST_CELL)

    columns = {name: cells for name, *cells in zip(header, *rows, strict=True) if set(cells) - {None, ""}}

    def laid_out() -> str:
        texts = {printable(name): [shown(name, cell) for cell in cells] for name, cells in columns.items()}
        sides = ["left" if any(isinstance(cell, str) for cell in cells) else "right" for cells in columns.values()]
        return str(tabulate(texts, "keys", disable_numparse=True, colalign=sides))

    for name in optional:
        if max(map(len, laid_out().splitlines())) > shutil.get_terminal_size().columns:
            columns.pop(name, None)
    click.echo(laid_out())
