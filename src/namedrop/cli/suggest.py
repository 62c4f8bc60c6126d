"""`namedrop catalog suggest`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from namedrop.batch.cores import without_overheads
from namedrop.cli import counting, options

if TYPE_CHECKING:
    from namedrop.reports.suggest import Suggestion
    from namedrop.results.cells import Cell

_EXAMPLES = ("example_1", "example_2", "example_3")
_MAX_EXAMPLE_LENGTH = 500
_EVIDENCE = ("posts", "score", "note", "spellings", *_EXAMPLES)
_HEADER = ("name", "type", "aliases", "id", *(f"evidence_{name}" for name in _EVIDENCE))
_COUNT = click.IntRange(min=1)


@click.command("suggest")
@click.argument("sources", metavar="POSTS...", nargs=-1, required=True, type=counting.SOURCE)
@options.catalog_option
@click.option("--type", "kind", metavar="KIND", help="The kind to look for.  [default: the catalog's main kinds]")
@click.option("-o", "--output", type=counting.TARGET, metavar="FILE", help="A .csv or .tsv file. - is CSV on stdout.")
@click.option("--top", type=_COUNT, default=30, show_default=True, metavar="N", help="The most names to list.")
@click.option("--min-posts", type=_COUNT, default=2, show_default=True, metavar="N", help="The fewest posts per name.")
@click.option(
    "--sample", type=_COUNT, default=50_000, show_default=True, metavar="N", help="The most posts to analyse."
)
@options.model_option
@options.posts_options
def command(
    sources: tuple[str, ...],
    catalogs: tuple[Path, ...],
    kind: str | None,
    output: Path | None,
    top: int,
    min_posts: int,
    sample: int,
    model: str,
    reading: dict[str, Any],
) -> None:
    """Suggest names that posts use and a catalog lacks.

    They are new names and nicknames of known entries, the likeliest first, with example posts. Delete the rows that
    you do not want, and give the file to `namedrop catalog add`.

    \b
    Examples:
      namedrop catalog suggest posts.csv --catalog films.ndc -o suggestions.csv
      namedrop catalog add films.ndc suggestions.csv
    """
    counting.check_output(output, (*sources, *catalogs), (".csv", ".tsv"))
    with without_overheads(), counting.setting_aside(output) as on_bad:
        from namedrop.batch.console import counted, say
        from namedrop.posts.read import read_posts, without_catalogs
        from namedrop.reports.sample import sample_posts
        from namedrop.reports.suggest import suggest
        from namedrop.tables.sources import list_files

        catalog = options.load_catalog(catalogs, kind, reading["encoding"])
        files = without_catalogs(list_files(sources), list_files(catalogs, quiet=True))
        posts = sample_posts(read_posts(*files, **reading, on_bad=on_bad), sample)
        found = suggest(posts, catalog, kind=kind, model=model, min_posts=min_posts)[:top]
        if output is not None or not sys.stdout.isatty():
            counting.write_csv(output, _HEADER, map(_row, _as_saved(found, catalogs)))
        elif found:
            rows = [(each.name, each.type, each.posts, _note(each), each.examples[0]) for each in found]
            counting.show_table(("name", "type", "posts", "note", "example"), rows)
        among = ("a sample of " if len(posts) == sample else "") + counted(len(posts), "distinct post")
        say(f"Found {counted(len(found), 'suggestion')} in {among}.")


def _as_saved(found: list["Suggestion"], catalogs: Sequence[Path]) -> list["Suggestion"]:
    """Make each nickname point to its entry as the compiled catalog stores it.

    An entry that got its kind from `--type` is compiled without one, so `catalog add` knows it by another id.
    """
    from namedrop.catalog.catalog import Catalog
    from namedrop.catalog.entry import has_own_id
    from namedrop.catalog.files.compiled import is_compiled
    from namedrop.catalog.kinds import ANY_NAME

    compiled = [Catalog.load(path) for path in catalogs if is_compiled(path)]

    def is_saved(entry_id: str) -> bool:
        return any(catalog.get(entry_id) for catalog in compiled)

    def as_saved(suggestion: "Suggestion") -> "Suggestion":
        entry = suggestion.short_for
        if entry is None or has_own_id(entry) or is_saved(entry.id):
            return suggestion
        without_kind = replace(entry, type=ANY_NAME, id="")
        return suggestion._replace(short_for=without_kind) if is_saved(without_kind.id) else suggestion

    return list(map(as_saved, found))


def _note(suggestion: "Suggestion") -> str:
    if suggestion.short_for:
        return f"short for {suggestion.short_for.name}"
    return f"new, and often beside {suggestion.seen_with.name}" if suggestion.seen_with else "new"


def _row(suggestion: "Suggestion") -> list["Cell"]:
    """Return a suggestion's CSV row. A nickname's row is its entry, with the nickname as an alias."""
    from namedrop.reports.evidence import clipped
    from namedrop.results.cells import encodable, spreadsheet_safe

    name, entry = suggestion.name, suggestion.short_for
    fields: list[Cell] = [name, suggestion.type, None, None]
    if entry and all(spreadsheet_safe(cell) == cell for cell in (entry.name, entry.id)):
        # A final "|" makes that the separator, so the alias is not split at its own comma or semicolon.
        aliases = f"{name}|" if "," in name or ";" in name else name
        fields = [entry.name, entry.type, aliases, entry.id]
    examples = [encodable(clipped(text, _MAX_EXAMPLE_LENGTH)) for text in suggestion.examples[: len(_EXAMPLES)]]
    examples += [""] * (len(_EXAMPLES) - len(examples))
    return [*fields, suggestion.posts, suggestion.score, _note(suggestion), "|".join(suggestion.spellings), *examples]
