"""`namedrop catalog fetch`."""

from datetime import date
from pathlib import Path

import click

from namedrop.catalog.files.compiled import SUFFIX
from namedrop.catalog.files.save import check_writable
from namedrop.catalog.store import editing
from namedrop.catalog.store.changes import merge_into
from namedrop.catalog.wikidata.fetch import SUBJECTS, fetch_year, language_codes
from namedrop.catalog.wikidata.service import QueryService
from namedrop.cli.catalog import FILE, say
from namedrop.errors import NamedropError

WIKIDATA = "https://query.wikidata.org/sparql"

_YEAR = click.IntRange(1, 9998)
_YEARS_AHEAD = 2  # people talk about what is announced


@click.command("fetch")
@click.argument("what", type=click.Choice(list(SUBJECTS)))
@click.option(
    "-o", "--output", type=FILE, metavar="FILE", help="The catalog to make or update.  [default: films.ndc...]"
)
@click.option("--since", type=_YEAR, metavar="YEAR", help="The first year of release.")
@click.option("--until", type=_YEAR, metavar="YEAR", help="The last.  [default: two years from now]")
@click.option("--lang", "langs", multiple=True, metavar="CODE", help="Languages of names, best first.  [default: en]")
@click.option(
    "--contact",
    envvar="NAMEDROP_CONTACT",
    show_envvar=True,
    metavar="EMAIL",
    help="Your email address or URL, which Wikimedia requires with each request.",
)
@click.option("--endpoint", default=WIKIDATA, show_default=True, metavar="URL", help="The SPARQL service to ask.")
def command(
    what: str,
    output: Path | None,
    since: int | None,
    until: int | None,
    langs: tuple[str, ...],
    contact: str | None,
    endpoint: str,
) -> None:
    """Get films, TV, games or books from Wikidata.

    Names, aliases, years and popularity are merged by id into the catalog, so running it again keeps it current.

    \b
    Example:
      namedrop catalog fetch films --since 2020 --lang en --lang es --contact you@example.org
    """
    subject, output = SUBJECTS[what], output or Path(what + SUFFIX)
    years = range(until or date.today().year + _YEARS_AHEAD, (since or subject.first_year) - 1, -1)
    if not years:
        raise click.UsageError(f"No year is from {years.stop + 1} to {years.start}: check --since and --until.")
    if not contact:
        raise click.UsageError("Wikimedia requires a way to reach whoever runs a query: add --contact YOUR_EMAIL.")
    languages, service = language_codes(langs), QueryService(endpoint, contact)
    check_writable(output)
    fetched = {}
    try:
        for year in years:
            entries = fetch_year(service, subject, year, languages)
            fetched.update({entry.id: entry for entry in entries})
            say(f"{year}: {len(entries):,}")
    except (NamedropError, KeyboardInterrupt):
        if fetched:
            say(f"Stopped at {year}. To fetch the rest, run it again with --until {year}")
        raise
    finally:
        if fetched:  # the catalog is locked only now, since the queries can take many minutes
            with editing(output) as catalog:
                added, updated, _ = merge_into(catalog, fetched.values(), rename=True)
            say(f"Saved {output}. Added: {len(added):,}. Updated: {len(updated):,}. Entries: {len(catalog):,}")
    if not fetched:
        raise NamedropError(f"Wikidata has no {what} for those years and languages: check --since and --lang")
