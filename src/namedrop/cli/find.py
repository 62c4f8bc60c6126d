"""`namedrop find`."""

from typing import Any

import click

from namedrop.cli.tagging import EPILOG, run_tagging, tagging_options


@click.command("find", epilog=EPILOG)
@tagging_options
def command(**given: Any) -> None:
    """Find the names of a catalog in posts.

    POSTS are files, folders, or - for standard input. A terminal gets highlighted text, and a pipe gets a line of JSON
    for each post, in input order.

    \b
    Examples:
      namedrop find posts.csv --catalog films.csv --type film
      namedrop find posts.csv --catalog films.csv --type film -o mentions.csv
      namedrop find posts.csv --catalog films.csv --type film -o results.jsonl --resume
      namedrop find --text "frozen pizza again" --catalog films.csv --type film --explain
    """
    run_tagging(tag=False, **given)
