"""`python -m recipe`."""

import gc
from pathlib import Path

import click

from namedrop.errors import NamedropError
from namedrop.extras import needs_extra
from recipe.corpora.download import download


@click.command()
@click.argument("wanted", metavar="[STAGE]...", nargs=-1)
@click.option("--data", type=Path, default="data", show_default=True, help="The folder of public data.")
@click.option("--work", type=Path, default="work", show_default=True, help="Where checkpoints and models go.")
@click.option("--download", "fetch", is_flag=True, help="First fetch the data files that are missing.")
@click.option("--seed", default=0, show_default=True)
def main(wanted: tuple[str, ...], data: Path, work: Path, fetch: bool, seed: int) -> None:
    """Rebuild the shipped models as WORK/default and WORK/accurate. A run that stopped goes on where it was."""
    try:
        with needs_extra("train"):
            import torch

            from recipe.mentions import Sources
            from recipe.stages import stages
        names = [stage.name for stage in stages()]
        if unknown := set(wanted) - set(names):
            raise click.UsageError(f"no stage is called {min(unknown)}: choose from {', '.join(names)}")
        if fetch:
            download(data)
        if not data.is_dir():
            raise NamedropError(f"there is no folder {data}: add --download, or pass --data")
        work.mkdir(parents=True, exist_ok=True)
        gc.set_threshold(200_000, 50, 100)  # millions of samples stay alive, and would be scanned over and over
        sources = Sources(data)
        for stage in stages():
            if stage.name in (wanted or names) and not (work / stage.product).exists():
                click.echo(f"Stage {stage.name}", err=True)
                torch.manual_seed(seed)
                stage.run(sources, work, seed)
    except (NamedropError, FileNotFoundError) as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
