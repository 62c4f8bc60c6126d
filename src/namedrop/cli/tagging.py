"""What `tag` and `find` have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from namedrop.batch.cores import available_cores, without_overheads
from namedrop.cli import options

EXIT_UNREADABLE = 3

EPILOG = "Exit status: 0 done; 1 failed; 2 wrong usage; 3 done, but some unreadable records were skipped."

_OPTIONS = (
    click.argument("sources", metavar="POSTS...", nargs=-1, type=click.Path(readable=False, allow_dash=True)),
    click.option("--text", "texts", multiple=True, help="A post to read, in place of POSTS."),
    options.catalog_option,
    options.type_option,
    click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path, readable=False, allow_dash=True),
        metavar="FILE",
        help="A .jsonl, .json, .csv, .tsv, .xlsx, .parquet or .conll file to write. - is JSON Lines on stdout.",
    ),
    click.option("--resume", is_flag=True, help="Continue where a run with this output stopped."),
    click.option("--explain", is_flag=True, help="Show every catalog candidate, rejected ones too."),
    options.pseudonyms_option,
    click.option(
        "--keep-column",
        "kept_columns",
        multiple=True,
        metavar="COLUMN",
        help="With --pseudonyms: one of your own columns to keep. The others are dropped.",
    ),
    options.threshold_option,
    options.model_option,
    click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="The cores to use.  [default: all]"),
    options.posts_options,
    click.option(
        "--unreadable",
        type=click.Path(path_type=Path, readable=False),
        metavar="FILE",
        help="Where to save malformed records.  [default: beside the output]",
    ),
    click.option("-q", "--quiet", is_flag=True, help="Show no progress bar and no closing summary."),
)


def tagging_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the arguments and options that `tag` and `find` share."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def run_tagging(
    *, kind: str | None, model: str, threshold: float | None, explain: bool, jobs: int | None, **given: Any
) -> None:
    """Check the options, and run `tag` or `find`. Exits with `EXIT_UNREADABLE` if some records could not be read."""
    if given["output"] is not None and str(given["output"]) == "-":
        given |= {"output": None, "highlight": False}
    _check_usage(kind, explain, given)
    with without_overheads():
        from namedrop.batch.execute import execute
        from namedrop.batch.request import Request
        from namedrop.recognizer import Recognizer

        request = Request(model=model, jobs=jobs or available_cores(), **given)

        def load() -> Recognizer:
            catalog = options.load_catalog(request.catalogs, kind, request.reading["encoding"])
            if request.catalogs and not len(catalog):
                click.echo("The catalog holds no names, so none will be found: check its file.", err=True)
            return Recognizer(catalog, model=model, threshold=threshold, explain=explain)

        if execute(request, load):
            raise click.exceptions.Exit(EXIT_UNREADABLE)


def _check_usage(kind: str | None, explain: bool, given: dict[str, Any]) -> None:
    output: Path | None = given["output"]
    if not given["sources"] and not given["texts"]:
        raise click.UsageError('Give a file of posts, - for standard input, or --text "a post".')
    if given["sources"] and given["texts"]:
        raise click.UsageError("Give POSTS or --text, not both. Put quotes around a post that has spaces.")
    if not given["catalogs"] and not given["tag"]:
        raise click.UsageError("find needs a list of names: add --catalog FILE.")
    if not given["catalogs"] and kind:
        click.echo("--type gives the kind of a catalog's names, so without --catalog it does nothing.", err=True)
    if given["kept_columns"] and not given["key_file"]:
        raise click.UsageError("--keep-column goes with --pseudonyms. Without that, every column is kept.")
    if explain and given["key_file"]:
        raise click.UsageError("The reasons that --explain gives can quote a post: leave it out with --pseudonyms.")
    if given["resume"] and output is None:
        raise click.UsageError("--resume needs the output of the run that stopped: add -o FILE.")
    if explain and output is not None and output.name.lower().endswith((".conll", ".conll.gz")):
        raise click.UsageError("CoNLL has no place for --explain: write .jsonl, .csv or .xlsx.")
