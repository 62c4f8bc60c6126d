"""`namedrop train`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from namedrop.cli import options
from namedrop.cli.labelled import FILE, comma_list, load_labels, refuse_options, say
from namedrop.errors import NamedropError
from namedrop.extras import needs_extra

if TYPE_CHECKING:
    from namedrop.catalog.catalog import Catalog
    from namedrop.labels.example import Example

_TEMPLATES = ("token", "ngrams", "context", "length", "position")
_ENGINE_OPTIONS = {
    "neural": ("model", "base", "unlabelled", "epochs"),
    "nerit": (*_TEMPLATES, "scheme", "cost", "miss_loss", "epochs"),
    "targetable": ("catalogs", "kind", "features", "unlabelled", "year"),
}


@click.command("train")
@click.argument("labels", metavar="LABELS...", nargs=-1, required=True, type=FILE)
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), metavar="DIR", help="The model's folder."
)
@click.option(
    "--engine",
    type=click.Choice(list(_ENGINE_OPTIONS)),
    default="neural",
    help="neural adapts the shipped model. nerit trains a tagger from scratch in seconds. targetable trains a linear "
    "classifier of catalog mentions.  [default: neural]",
)
@click.option("--dev", multiple=True, type=FILE, metavar="FILE", help="Labels to score on, and not to train on.")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, metavar="N", help="The random seed.")
@click.option("--epochs", type=click.IntRange(min=1), metavar="N", help="neural, nerit: passes over the posts.")
@options.model_option
@click.option("--base", metavar="NAME", help="neural: start from this BERT, RoBERTa or XLM-R encoder on Hugging Face.")
@click.option(
    "--unlabelled",
    multiple=True,
    type=FILE,
    metavar="FILE",
    help="Posts with no labels. neural: for self-training. targetable: for its word vectors.",
)
@click.option("--token/--no-token", default=None, help="nerit: the word itself.  [default: on]")
@click.option("--ngrams", type=int, metavar="N", help="nerit: character n-grams up to N; 0 for none.  [default: 7]")
@click.option("--context", type=int, metavar="K", help="nerit: K words on each side; 0 for none.  [default: 1]")
@click.option("--length/--no-length", default=None, help="nerit: binned post and word length.  [default: on]")
@click.option("--position/--no-position", default=None, help="nerit: binned position.  [default: on]")
@click.option("--scheme", type=click.Choice(["bio", "bilou"], case_sensitive=False), help="nerit.  [default: bilou]")
@click.option("--cost", type=float, metavar="C", help="nerit: higher fits the labels more closely.  [default: 1.5]")
@click.option("--miss-loss", type=float, metavar="L", help="nerit: higher gives more recall.  [default: 1.25]")
@options.catalog_option
@options.type_option
@click.option(
    "--features",
    multiple=True,
    callback=comma_list,
    metavar="A,B",
    help="targetable: any of orthographic, ngram, supplementary, syntactic.  [default: the first three]",
)
@click.option("--year", type=click.IntRange(1, 9999), metavar="YEAR", help="targetable: when the posts were written.")
def command(
    labels: tuple[Path, ...], output: Path, engine: str, dev: tuple[Path, ...], seed: int, **given: Any
) -> None:
    """Train or adapt a model on your own labels, for use with --model DIR.

    LABELS is CoNLL, or JSON from namedrop, Prodigy or Label Studio.

    \b
    Examples:
      namedrop train labels.jsonl -o my-model
      namedrop train train.conll --dev dev.conll --engine nerit -o my-tagger
      namedrop train labels.jsonl --engine targetable --catalog films.csv --type film -o my-judge
    """
    refuse_options(set(given) - set(_ENGINE_OPTIONS[engine]), f"--engine {engine}")
    if engine == "targetable" and not given["catalogs"]:
        raise click.UsageError("--engine targetable needs a list of names: add --catalog FILE.")

    from namedrop.models.folder import check_model_target

    check_model_target(output)
    examples, held_out = load_labels(labels), load_labels(dev) if dev else None
    engines: dict[str, Callable[..., None]] = {
        "neural": _train_neural,
        "nerit": _train_nerit,
        "targetable": _train_targetable,
    }
    engines[engine](examples, held_out, output, seed, **{name: given[name] for name in _ENGINE_OPTIONS[engine]})
    say([f"Wrote the model to {output}. Use it with --model {output}"], err=True)


def _train_neural(
    examples: "list[Example]",
    dev: "list[Example] | None",
    output: Path,
    seed: int,
    unlabelled: list[Path],
    **given: Any,
) -> None:
    from namedrop.evaluation.display import score_lines

    with needs_extra("train"):
        from namedrop.training.neural.adapt import adapt

    outcome = adapt(examples, output, dev=dev, unlabelled=_read_texts(unlabelled), seed=seed, **given)
    for when, tally in (("Before", outcome.before), ("After", outcome.after)):
        if tally is not None:
            say([f"{when}, on the dev posts:", *score_lines(tally), ""])
    say([f"Threshold: {outcome.threshold:g}"])


def _train_nerit(examples: "list[Example]", dev: "list[Example] | None", output: Path, seed: int, **given: Any) -> None:
    from namedrop.models.nerit.features import Templates
    from namedrop.training.nerit.train import Settings, train_nerit

    chosen = {name: value for name, value in given.items() if value is not None}
    templates = Templates(**{name: chosen.pop(name) for name in _TEMPLATES if name in chosen})
    train_nerit(_without_dev_posts(examples, dev), Settings(templates, seed=seed, **chosen), progress=True).save(output)
    _show_scores(dev, output)


def _train_targetable(
    examples: "list[Example]", dev: "list[Example] | None", output: Path, seed: int, **given: Any
) -> None:
    from namedrop.training.targetable.train import train_targetable

    catalog = options.load_catalog(given["catalogs"], given["kind"])
    chosen: dict[str, Any] = {"features": given["features"]} if given["features"] else {}
    texts = _read_texts(given["unlabelled"])
    train_targetable(
        _without_dev_posts(examples, dev), catalog, output, texts=texts, year=given["year"], seed=seed, **chosen
    )
    _show_scores(dev, output, catalog)


def _read_texts(paths: Sequence[Path]) -> list[str]:
    from namedrop.posts.read import read_posts

    return [post.text for post in read_posts(*map(str, paths))] if paths else []


def _without_dev_posts(examples: "list[Example]", dev: "list[Example] | None") -> "list[Example]":
    held_out = {example.text for example in dev or ()}
    kept = [example for example in examples if example.text not in held_out]
    if not kept:
        raise NamedropError("every labelled post is also a dev post: give other posts to --dev, or leave it out")
    if len(kept) < len(examples):
        say([f"Left out {len(examples) - len(kept):,} posts that are also dev posts."], err=True)
    return kept


def _show_scores(dev: "list[Example] | None", folder: Path, catalog: "Catalog | None" = None) -> None:
    from namedrop.evaluation.display import note_lines, score_lines
    from namedrop.evaluation.evaluate import evaluate
    from namedrop.recognizer import Recognizer

    if dev:
        evaluation = evaluate(dev, Recognizer(catalog or (), model=folder), mentions=catalog is not None)
        say(note_lines(evaluation), err=True)
        say(["On the dev posts:", *score_lines(evaluation.tally)])
