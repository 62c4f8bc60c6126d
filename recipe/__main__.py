"""`python -m recipe`."""

import gc
from pathlib import Path

import click

from namedrop.errors import NamedropError
from namedrop.extras import needs_extra
from recipe.corpora.download import download
from recipe.plan import Plan


@click.command()
@click.argument("wanted", metavar="[STAGE]...", nargs=-1)
@click.option("--data", type=Path, default="data", show_default=True, help="The folder of public data.")
@click.option("--work", type=Path, default="work", show_default=True, help="Where checkpoints and models go.")
@click.option("--download", "fetch", is_flag=True, help="First fetch the data files that are missing.")
@click.option("--seed", default=0, show_default=True)
@click.option("--scale", type=click.FloatRange(0, 1, min_open=True), default=1.0, help="Make a shorter run.")
@click.option("--without", multiple=True, metavar="LANGUAGE", help="Leave a language's posts and labels out.")
def main(
    wanted: tuple[str, ...], data: Path, work: Path, fetch: bool, seed: int, scale: float, without: tuple[str, ...]
) -> None:
    """Build the shipped models as WORK/default and WORK/accurate. A run that stopped goes on where it was."""
    try:
        with needs_extra("train"):
            from recipe.mentions import Sources
            from recipe.stages import STAGES, run_stages
        if unknown := set(wanted) - set(STAGES):
            raise click.UsageError(f"no stage is called {min(unknown)}: choose from {', '.join(STAGES)}")
        if fetch:
            download(data)
        if not data.is_dir():
            raise NamedropError(f"there is no folder {data}: add --download, or pass --data")
        gc.set_threshold(200_000, 50, 100)  # many samples stay alive, and would be scanned over and over
        run_stages(wanted or STAGES, Sources(data, Plan(scale=scale, without=frozenset(without), seed=seed)), work)
    except (NamedropError, FileNotFoundError) as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
