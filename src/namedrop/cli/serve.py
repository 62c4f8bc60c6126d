"""`namedrop serve`."""

import gc
from contextlib import ExitStack
from pathlib import Path

import click

from namedrop.batch.cores import available_cores, without_overheads
from namedrop.cli import options
from namedrop.cli.catalog import FILE, say
from namedrop.extras import needs_extra

_OBJECTS_BETWEEN_COLLECTIONS = 5_000
_MAX_USEFUL_JOBS = 4
"""Only the encoder runs outside the GIL, so further threads would wait for it."""
_WARM_UP_POST = "landed in Berlin at 8pm on May 5 for $20, call +1 202 555 0143 #SoTired example.com"
"""The first post loads word lists and patterns, which no request should wait for."""


@click.command("serve")
@options.catalog_option
@options.type_option
@click.option("--review", "results", type=FILE, metavar="RESULTS", help="Results to go through on the Review page.")
@click.option("--labels", type=FILE, metavar="FILE", help="Where judgements go.  [default: RESULTS as .labels.jsonl]")
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Any other needs a token.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="PORT", help="0 picks one.  [default: 8000]"
)
@click.option("--token", envvar="NAMEDROP_TOKEN", metavar="SECRET", help="For clients to send. Or set NAMEDROP_TOKEN.")
@options.threshold_option
@options.model_option
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Worker threads.  [default: the cores, up to 4]")
def command(
    catalogs: tuple[Path, ...],
    kind: str | None,
    results: Path | None,
    labels: Path | None,
    host: str,
    port: int,
    token: str | None,
    threshold: float | None,
    model: str,
    jobs: int | None,
) -> None:
    """Run the web service, and its page for trying posts and reviewing results.

    \b
    Examples:
      namedrop serve --catalog films.ndc
      namedrop serve --review results.jsonl
    """
    if labels and not results:
        raise click.UsageError("--labels is for a review: add --review RESULTS.")
    if results and not results.exists():
        raise click.ClickException(f"{results} does not exist: check the path")

    with without_overheads(), ExitStack() as stack:
        with needs_extra("serve"):
            from namedrop.server.app import create_app
            from namedrop.server.listen import listen, new_server, url_of
        from namedrop.recognizer import Recognizer
        from namedrop.server.review.review import open_review
        from namedrop.server.served_catalog import ServedCatalog

        listener = stack.enter_context(listen(host, port, token))
        catalog = ServedCatalog(catalogs, kind)
        jobs = jobs or min(available_cores(), _MAX_USEFUL_JOBS)
        recognizers = [Recognizer(catalog.current, model=model, threshold=threshold) for _ in range(jobs)]
        recognizers[0].tag(_WARM_UP_POST)
        review = None
        if results:
            labels = labels or _labels_beside(results)
            review = stack.enter_context(open_review(results, labels))
            say(f"Judgements are saved in {labels}")
        app = create_app(recognizers, catalog, review=review, token=token)
        say(f"Catalog entries: {len(catalog.current):,}. Added names are saved in {catalog.path}")
        if catalog.has_lists:
            say("Your lists stay as they are. To use the changed catalog elsewhere, download it from the Try page.")
        say(f"Serving on {url_of(listener)} (Ctrl-C stops it)")
        # A refused request can leave its body in a cycle, so collect garbage often. Freezing makes that cheap.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        new_server(app).run([listener])


def _labels_beside(results: Path) -> Path:
    results = results.resolve() if results.is_dir() else results
    return results.with_name(f"{results.stem.removesuffix('.jsonl')}.labels.jsonl")
