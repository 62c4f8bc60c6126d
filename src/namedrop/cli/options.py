"""Options that several commands share. Nothing heavy is imported until a command runs."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from namedrop.catalog.catalog import Catalog

catalog_option = click.option(
    "-c",
    "--catalog",
    "catalogs",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Names to find: a list, a table or a compiled catalog. Repeat it for several.",
)

type_option = click.option(
    "--type", "kind", metavar="KIND", help="The kind of the names that state none: film, tv, book, song, brand..."
)

model_option = click.option(
    "--model", default="default", metavar="NAME", help="default, accurate, or a folder that `namedrop train` wrote."
)


def _check_score(context: click.Context, option: click.Parameter, score: float | None) -> float | None:
    if score is not None and not 0 <= score <= 1:  # click's own range lets "nan" through
        raise click.BadParameter(f"{score:g} is not a number from 0 to 1.")
    return score


pseudonyms_option = click.option(
    "--pseudonyms",
    "key_file",
    type=click.Path(path_type=Path, readable=False, dir_okay=False),
    metavar="KEY",
    help="Disguise authors, ids, handles and links, by the secret in this file. A missing file is made.",
)
threshold_option = click.option(
    "--threshold",
    type=float,
    callback=_check_score,
    metavar="SCORE",
    help="The lowest score to keep, from 0 to 1.  [default: the model's own]",
)

_READING = {
    "text_column": click.option(
        "--text-column",
        multiple=True,
        metavar="NAME",
        help="The column with the post's text. Repeat it to join several.",
    ),
    "id_column": click.option("--id-column", metavar="NAME", help="The column with its id."),
    "date_column": click.option("--date-column", metavar="NAME", help="The column with its date."),
    "lang_column": click.option("--lang-column", metavar="NAME", help="The column with its language."),
    "author_column": click.option("--author-column", metavar="NAME", help="The column with its author."),
    "date_order": click.option(
        "--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read 01/02/2024, if no other date shows it."
    ),
    "encoding": click.option(
        "--encoding", metavar="NAME", help="The encoding of posts and catalogs that are not UTF-8.  [default: detected]"
    ),
    "sheet": click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read."),
    "include_private": click.option(
        "--include-private", is_flag=True, help="Also read direct messages, closed chats and followers-only posts."
    ),
    "dedupe": click.option("--dedupe", is_flag=True, help="Drop reposts and repeats of a text."),
    "langs": click.option("--lang", "langs", multiple=True, metavar="CODES", help="Keep these languages, as in en,es."),
}


def posts_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options that say how to read posts. The command gets `reading`, for `read_posts(..., **reading)`."""

    @wraps(command)
    def gathered(*arguments: Any, **options: Any) -> Any:
        reading = {name: options.pop(name) for name in _READING}
        return command(*arguments, reading=reading, **options)

    decorated: Callable[..., Any] = gathered
    for option in reversed(_READING.values()):
        decorated = option(decorated)
    return decorated


def load_catalog(catalogs: Sequence[Path], kind: str | None, encoding: str | None = None) -> "Catalog":
    """Load what `--catalog`, `--type` and `--encoding` ask for. With no file, the catalog is empty."""
    from namedrop.catalog.catalog import Catalog

    if not catalogs:
        return Catalog()
    from namedrop.catalog.store import load_named_rows
    from namedrop.tables.decode import is_unicode

    # A Unicode encoding is detected in a catalog, so it need not be passed on.
    return load_named_rows(catalogs, kind, None if encoding and is_unicode(encoding) else encoding)
