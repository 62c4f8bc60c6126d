"""The command group, and how errors reach the user."""

import io
import logging
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click

from namedrop.cli.windows import PathExpandingGroup, is_closed_pipe
from namedrop.errors import NamedropError, remedy

# As a shell reports a command that SIGINT or SIGPIPE ended.
EXIT_INTERRUPTED, EXIT_CLOSED_PIPE = 130, 141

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


class _Commands(PathExpandingGroup):
    """Imports each subcommand when it is needed, and turns its errors into one line and an exit status."""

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
        except KeyboardInterrupt:
            ctx.exit(EXIT_INTERRUPTED)
        except NamedropError as error:
            raise click.ClickException(_one_line(str(error))) from error
        except OSError as error:
            closed = is_closed_pipe(error)  # asked first, since the next step replaces stdout
            _drop_unwritten()
            if closed:
                ctx.exit(EXIT_CLOSED_PIPE)
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(_one_line(f"{place}{error.strerror or error}: {remedy(error)}")) from error
        except MemoryError as error:
            raise click.ClickException("out of memory: close other programs, or use a smaller catalog") from error


def _one_line(message: str) -> str:
    """Remove control characters from a message, since it may quote a user's file."""
    from namedrop.results.terminal import printable

    return printable(message)


def _drop_unwritten() -> None:
    """Discard output that cannot be flushed. Python would try again as it exits, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # On a terminal, the line first erases any progress bar.
        erase_line = "\r\x1b[K" if sys.stderr.isatty() else ""
        click.echo(erase_line + _one_line(record.getMessage()), err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="namedrop")
def main() -> None:
    """Find who and what social media posts talk about.

    \b
    Examples:
      namedrop tag --text "landed in Berlin with Maria"
      namedrop find posts.csv --catalog films.txt --type film -o results.jsonl
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed, as under some schedulers
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected on Windows, it would have the system's code page, which has no emoji.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    log = logging.getLogger("namedrop")
    if not log.handlers:
        log.addHandler(_Warnings())
