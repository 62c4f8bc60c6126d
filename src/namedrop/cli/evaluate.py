"""`namedrop evaluate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from namedrop.cli import options
from namedrop.cli.labelled import FILE, comma_list, load_labels, refuse_options, say


def _parse_renames(context: click.Context, option: click.Parameter, values: Sequence[str]) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in comma_list(context, option, values)]
    if not all(label and name for label, _, name in pairs):
        raise click.BadParameter("write it as LABEL=TYPE, such as MISC=WORK.")
    return {label: name for label, _, name in pairs}


@click.command("evaluate")
@click.argument("gold", metavar="GOLD...", nargs=-1, required=True, type=FILE)
@options.model_option
@options.threshold_option
@options.catalog_option
@options.type_option
@click.option("--predictions", type=FILE, metavar="FILE", help="Score saved results, in place of running a model.")
@click.option(
    "--types",
    multiple=True,
    callback=comma_list,
    metavar="A,B",
    help="The types to score, or all.  [default: those in GOLD]",
)
@click.option(
    "--map",
    "renames",
    multiple=True,
    callback=_parse_renames,
    metavar="LABEL=TYPE",
    help="Score a gold label as this type.",
)
@click.option(
    "--trimmed",
    is_flag=True,
    help="Ignore leading articles and edge punctuation. Score open entities on people, organizations and places, "
    "with no @handles.",
)
@click.option("--errors", is_flag=True, help="List every error.")
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object.")
def command(
    gold: tuple[Path, ...],
    model: str,
    threshold: float | None,
    catalogs: tuple[Path, ...],
    kind: str | None,
    predictions: Path | None,
    errors: bool,
    as_json: bool,
    **rules: Any,
) -> None:
    """Score a model against gold labels: exact-span precision, recall and F1 by type.

    GOLD is CoNLL, or JSON from namedrop, Prodigy or Label Studio. With --catalog, catalog mentions are scored in
    place of open entities.

    \b
    Examples:
      namedrop evaluate test.conll
      namedrop evaluate labels.jsonl --model my-model --errors
      namedrop evaluate labels.jsonl --catalog films.csv --type film --json
    """
    if predictions:
        refuse_options(("model", "threshold", "catalogs", "kind"), "--predictions")
    if not catalogs:
        refuse_options(("kind",), "no --catalog")

    from namedrop.evaluation import display
    from namedrop.evaluation.evaluate import evaluate, evaluate_saved
    from namedrop.recognizer import Recognizer
    from namedrop.results.guard import refuse_overwrite
    from namedrop.results.json_lines import to_json

    refuse_overwrite("-", (*gold, *catalogs, *filter(None, [predictions])))
    examples = load_labels(gold)
    if predictions:
        evaluation = evaluate_saved(examples, load_labels([predictions]), **rules)
    else:
        recognizer = Recognizer(options.load_catalog(catalogs, kind), model=model, threshold=threshold)
        evaluation = evaluate(examples, recognizer, mentions=bool(catalogs), **rules)
    say(display.note_lines(evaluation), err=True)
    if as_json:
        click.echo(to_json(display.evaluation_record(evaluation, errors=errors)))
        return
    if errors and evaluation.mistakes:
        say([*map(display.mistake_line, evaluation.mistakes), ""])
    say(display.score_lines(evaluation.tally))
