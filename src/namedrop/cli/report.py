"""`namedrop report`."""

import tempfile
from datetime import tzinfo
from pathlib import Path
from typing import Any

import click

from namedrop.batch.cores import without_overheads
from namedrop.cli import counting
from namedrop.cli.tagging import EPILOG


@click.command("report", epilog=EPILOG)
@counting.results_options
@click.option(
    "--by", multiple=True, metavar="UNIT|COLUMN",
    help="The charts' period (hour, day, week or month), or your own column to filter by. Repeat it for several.",
)  # fmt: skip
@click.option("--title", metavar="TEXT", help="The page's heading.  [default: from the file's name]")
@click.option(
    "-o", "--output", type=counting.TARGET, default="report.html", show_default=True, metavar="FILE",
    help="The page to write. - is stdout.",
)  # fmt: skip
def command(sources: tuple[str, ...], zone: tzinfo, title: str | None, output: Path, **asked: Any) -> None:
    """Write results as one offline web page.

    RESULTS are what tag, find or watch wrote, or - for standard input. The page has the top names by type, mentions
    over time, what is rising, what occurs together, spellings and example posts.

    \b
    Examples:
      namedrop report results.jsonl -o report.html
      namedrop report results.jsonl --by week --timezone America/New_York --title "Spring releases"
    """
    counting.check_output(output, counting.inputs_of(sources, asked), (".html", ".htm"))
    if title is None:
        others = f" and {len(sources) - 1} more" if len(sources) > 1 else ""
        title = "Mentions" if sources[0] == "-" else f"Mentions in {Path(sources[0]).absolute().name}{others}"
    with without_overheads(), counting.setting_aside(output) as on_bad, tempfile.TemporaryFile() as texts:
        from namedrop.batch.console import counted, say
        from namedrop.reports.report import report_page
        from namedrop.results.read import read_results

        study = counting.study_of(**asked)
        mentions = study.mentions(read_results(*sources, on_bad=on_bad), texts)
        page, names = report_page(mentions, zone, title=title, unit=study.unit, review=study.review)
        with counting.writing(output) as file:
            file.write(page)
        if str(output) != "-":
            say(f"Wrote {output}: {counted(names, 'name')} in {counted(len(mentions.times), 'post')}.")
