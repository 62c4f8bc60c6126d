"""What Windows leaves to a program: expanding the paths in its arguments, and detecting a closed pipe."""

import errno
import glob
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

_NAMES_OR_FOLDERS = ("model", "base")
"""Options whose value may be a folder, though their type is text."""


class PathExpandingGroup(click.Group):
    """Expands only the arguments that are paths. Click would also expand `$` and `*` in posts and names."""

    def main(self, *arguments: Any, **settings: Any) -> Any:
        """Run the group with click's own expansion turned off."""
        settings["windows_expand_args"] = False
        return super().main(*arguments, **settings)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Find the subcommand and, on Windows, expand the paths among its arguments."""
        name, command, arguments = super().resolve_command(ctx, args)
        if command and _is_windows():
            paths = _paths_among(arguments, command)
            arguments = [part for given in arguments for part in (expand_path(given) if given in paths else [given])]
        return name, command, arguments


def _paths_among(arguments: list[str], command: click.Command) -> set[str]:
    """Find the arguments that the command takes as paths, by a trial parse that runs nothing."""
    parsed = command.make_context(command.name, list(arguments), resilient_parsing=True).params
    paths = set()
    for parameter in command.params:
        if isinstance(parameter.type, click.Path) or parameter.name in _NAMES_OR_FOLDERS:
            value = parsed.get(parameter.name or "")
            values = value if isinstance(value, tuple) else [value]
            paths |= {Path(path) for path in values if isinstance(path, str | Path)}
    return {given for given in arguments if Path(given) in paths}


def expand_path(path: str) -> list[str]:
    """Expand `~`, variables and wildcards on Windows, unless a file has that name. Elsewhere the shell does it."""
    if not _is_windows() or os.path.lexists(path):
        return [path]
    pattern = os.path.expandvars(os.path.expanduser(path))  # noqa: PTH111
    return sorted(glob.glob(pattern, recursive=True)) or [pattern]  # noqa: PTH207


def is_closed_pipe(error: OSError) -> bool:
    """Tell whether the reader of stdout has gone, which Windows reports as an invalid argument."""
    if isinstance(error, BrokenPipeError):
        return True
    if not _is_windows() or error.errno != errno.EINVAL or error.filename is not None:
        return False
    with suppress(OSError):
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return True


def _is_windows() -> bool:
    return sys.platform == "win32"
