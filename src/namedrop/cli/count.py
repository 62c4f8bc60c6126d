"""`namedrop count`."""

import sys
from datetime import tzinfo
from pathlib import Path

import click

from namedrop.cli import answering
from namedrop.cli.tagging import EPILOG
from namedrop.run.cores import without_overheads

_SHOWN, _SHOWN_EACH_PERIOD = 30, 5


@click.command("count", epilog=EPILOG)
@answering.results_options
@click.option("--by", "unit", type=answering.UNITS, help="Count each period apart.")
@click.option("--type", "types", multiple=True, metavar="TYPE", help="Only this type or kind. Repeat it for several.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Only the first N names, in each period.")
@click.option("-o", "--output", type=answering.TARGET, metavar="FILE", help="A .csv or .tsv file. - is CSV on stdout.")
def command(
    sources: tuple[str, ...],
    zone: tzinfo,
    labels: tuple[Path, ...],
    unit: str | None,
    types: tuple[str, ...],
    top: int | None,
    output: Path | None,
) -> None:
    """Count the mentions in results.

    RESULTS are what tag, find or watch wrote, or - for standard input. Each name gets its mentions, posts, authors and
    share of posts, with reposts apart. A terminal gets a table, and a pipe gets CSV.

    \b
    Examples:
      namedrop count results.jsonl
      namedrop count results.jsonl --by week --timezone Europe/Madrid -o weekly.csv
      namedrop tag posts.csv | namedrop count - --type PERSON --top 10
    """
    answering.check_output(output, (*sources, *labels), (".csv", ".tsv"))
    with without_overheads(), answering.setting_aside(output) as on_bad:
        from namedrop.answers.counts import count
        from namedrop.answers.mentions import UNDATED, gather
        from namedrop.answers.results import read_results
        from namedrop.answers.review import Review
        from namedrop.run.console import counted, say

        results = read_results(*sources, on_bad=on_bad)
        mentions = gather(Review(labels).correct(results) if labels else results)
        counts = count(mentions, zone, unit)
        chosen = counts.select(types, top)
        if output is None and sys.stdout.isatty():
            shown = counts.select(types, top or (_SHOWN_EACH_PERIOD if unit else _SHOWN))
            if len(shown):
                answering.show_table(counts.header, list(counts.rows(shown)))
            if len(shown) < len(chosen):
                say(f"These are {len(shown):,} of {len(chosen):,} rows. For more, add --top N or -o FILE.")
        else:
            answering.write_csv(output, counts.header, counts.rows(chosen))
        if unit and (undated := int((mentions.times == UNDATED).sum())):
            posts = counted(len(mentions.times), "post")
            say(
                f"No date is known for {undated:,} of {posts}, so their rows have no {unit}."
                " If the posts have dates, run tag or find again with --date-column."
            )
        if not len(chosen):
            present = ", ".join(sorted({name.type for name in mentions.names})[:20])
            say(f"No mention has that type. The types are {present}." if present else "The results hold no mention.")
        if mentions.repeated:
            say(f"Merged {counted(mentions.repeated, 'record')} of a post that the results held already.")
