"""The command group, and how faults reach the user."""

from importlib import import_module

import click

from namedrop.errors import NamedropError

# Subcommands load only when they run, which keeps start-up short.
_COMMANDS = {
    "tag": "Tag every entity in posts, with catalog mentions among them.",
    "find": "Find the names of a catalog in posts.",
    "catalog": "Build, change, search and fetch catalogs.",
    "count": "Count the mentions in results.",
    "report": "Write results as one offline web page.",
    "serve": "Run the web service and its review page.",
    "watch": "Follow Bluesky and write catalog mentions as they happen.",
    "evaluate": "Score a model against gold labels.",
    "train": "Train or adapt a model on your own labels.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"namedrop.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except NamedropError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="namedrop")
def main() -> None:
    """Find who and what social media posts talk about.

    \b
    Examples:
      namedrop tag --text "landed in Berlin with Maria"
      namedrop find posts.csv --catalog films.txt --type film -o results.jsonl
    """
