"""`namedrop count`."""

import sys
from collections.abc import Sequence
from datetime import tzinfo
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from namedrop.batch.cores import without_overheads
from namedrop.cli import counting
from namedrop.cli.tagging import EPILOG

if TYPE_CHECKING:
    from namedrop.reports.counts import Counts
    from namedrop.reports.mentions import Mentions, Numbers

_SHOWN_ROWS, _SHOWN_ROWS_PER_GROUP = 30, 5
_NAMES_IN_NOTE, _TYPES_IN_NOTE = 5, 20
_TABLES = (".csv", ".tsv")


@click.command("count", epilog=EPILOG)
@counting.results_options
@click.option(
    "--by", multiple=True, metavar="UNIT|COLUMN",
    help="Count each hour, day, week or month apart, or each value of your own column. Repeat it for several.",
)  # fmt: skip
@click.option("--weight", metavar="COLUMN", help="Also add up this column, such as likes, over each name's posts.")
@click.option("--type", "types", multiple=True, metavar="TYPE", help="Only this type or kind. Repeat it for several.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Only the first N names, in each group of posts.")
@click.option("--pairs", is_flag=True, help="Count the pairs of names that share posts. -o may be a .graphml file.")
@click.option(
    "--save-groups", type=click.Path(path_type=Path, readable=False), metavar="FILE",
    help="Also write the groups of open entities as a .csv or .tsv catalog, to correct and give to --groups.",
)  # fmt: skip
@click.option("-o", "--output", type=counting.TARGET, metavar="FILE", help="A .csv or .tsv file. - is CSV on stdout.")
def command(
    sources: tuple[str, ...],
    zone: tzinfo,
    types: tuple[str, ...],
    top: int | None,
    pairs: bool,
    save_groups: Path | None,
    output: Path | None,
    **asked: Any,
) -> None:
    """Count the mentions in results.

    RESULTS are what tag, find or watch wrote, or - for standard input. Each name gets its mentions, posts, authors and
    share of posts, with reposts apart. A terminal gets a table, and a pipe gets CSV.

    \b
    Examples:
      namedrop count results.jsonl
      namedrop count results.jsonl --by week --timezone Europe/Madrid -o weekly.csv
      namedrop tag posts.csv | namedrop count - --type PERSON --top 10
      namedrop count results.jsonl --catalog brands.csv --by sentiment --weight likes
      namedrop count results.jsonl --pairs -o pairs.graphml
    """
    if pairs and (asked["by"] or asked["weight"] or top):
        raise click.UsageError("--pairs counts over all the posts: leave out --by, --weight and --top.")
    if save_groups and (str(save_groups) == "-" or (output and output.resolve() == save_groups.resolve())):
        raise click.UsageError("--save-groups needs a file of its own.")
    inputs = counting.inputs_of(sources, asked)
    counting.check_output(output, inputs, (*_TABLES, ".graphml") if pairs else _TABLES)
    if save_groups:
        counting.check_output(save_groups, inputs, _TABLES)
    with without_overheads(), counting.setting_aside(output) as on_bad:
        from namedrop.batch.console import counted, say
        from namedrop.reports import saved_groups
        from namedrop.reports.counts import count
        from namedrop.results.read import read_results

        study = counting.study_of(**asked)
        mentions = study.mentions(read_results(*sources, on_bad=on_bad))
        if pairs:
            _write_pairs(mentions, types, output)
        else:
            counts = count(mentions, zone, study.unit)
            _write_counts(counts, types, top, output)
            _print_notes(counts, counts.select(types, top))
        if save_groups:
            counting.write_csv(save_groups, saved_groups.HEADER, saved_groups.group_rows(mentions))
        if mentions.repeated:
            say(f"Merged {counted(mentions.repeated, 'record')} of a post that the results held already.")


def _write_pairs(mentions: "Mentions", types: Sequence[str], output: Path | None) -> None:
    from namedrop.batch.console import say
    from namedrop.reports.pairs import Pairs

    pairs = Pairs(mentions, types)
    if output and output.suffix.lower() == ".graphml":
        with counting.writing(output) as file:
            pairs.write_graphml(file)
    elif output or not sys.stdout.isatty():
        counting.write_csv(output, pairs.header, pairs.rows())
    elif rows := list(islice(pairs.rows(), _SHOWN_ROWS)):
        counting.show_table(pairs.header, rows)
        say("These are the first pairs. For all of them, add -o FILE.")
    else:
        say("No two names share a post.")


def _write_counts(counts: "Counts", types: Sequence[str], top: int | None, output: Path | None) -> None:
    from namedrop.batch.console import say

    chosen = counts.select(types, top)
    if output is not None or not sys.stdout.isatty():
        counting.write_csv(output, counts.header, counts.rows(chosen))
        return
    has_groups = counts.unit or counts.source.columns.by
    shown = counts.select(types, top or (_SHOWN_ROWS_PER_GROUP if has_groups else _SHOWN_ROWS))
    if len(shown):
        # The flag goes in a note below the table, which is wide enough without it.
        flag = counts.header.index("mostly_rejected")
        rows = [[*row[:flag], None, *row[flag + 1 :]] for row in counts.rows(shown)]
        counting.show_table(counts.header, rows, optional=("first_seen", "last_seen", "id", "reposts", "authors"))
    if len(shown) < len(chosen):
        say(f"These are {len(shown):,} of {len(chosen):,} rows. For more, add --top N or -o FILE.")


def _print_notes(counts: "Counts", chosen: "Numbers") -> None:
    """Warn about undated posts, an empty table, and names whose candidates were mostly rejected."""
    from namedrop.batch.console import counted, say
    from namedrop.reports.mentions import UNDATED
    from namedrop.results.terminal import printable

    mentions = counts.source
    if counts.unit and (undated := int((mentions.times == UNDATED).sum())):
        posts = counted(len(mentions.times), "post")
        say(
            f"No date is known for {undated:,} of {posts}, so their rows have no {counts.unit}."
            " If the posts have dates, run tag or find again with --date-column."
        )
    if not len(chosen):
        types = sorted({mentions.names[name].type for name in counts.name.tolist()})
        present = printable(", ".join(types[:_TYPES_IN_NOTE]))
        say(f"No mention has that type. The types are {present}." if present else "The results hold no mention.")
    flagged_rows = chosen[counts.figures["mostly_rejected"][chosen] > 0]
    flagged = list(dict.fromkeys(counts.name[flagged_rows].tolist()))
    if flagged:
        names = printable(", ".join(mentions.names[name].name for name in flagged[:_NAMES_IN_NOTE]))
        others = f" and {len(flagged) - _NAMES_IN_NOTE:,} more" if len(flagged) > _NAMES_IN_NOTE else ""
        say(f"Most candidates were rejected for {names}{others}. See examples with `namedrop report`.")
