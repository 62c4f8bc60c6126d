"""`namedrop tag`."""

from typing import Any

import click

from namedrop.cli.tagging import EPILOG, run_tagging, tagging_options


@click.command("tag", epilog=EPILOG)
@tagging_options
def command(**given: Any) -> None:
    """Tag every entity in posts, with catalog mentions among them.

    POSTS are files, folders, or - for standard input. A terminal gets highlighted text, and a pipe gets a line of JSON
    for each post, in input order.

    \b
    Examples:
      namedrop tag --text "landed in Berlin with Maria"
      namedrop tag posts.csv -o results.jsonl
      namedrop tag posts.csv --catalog films.csv --type film -o results.xlsx
      cat posts.csv | namedrop tag - > results.jsonl
    """
    run_tagging(tag=True, **given)
