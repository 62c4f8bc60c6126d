"""What `evaluate` and `train` have in common."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from namedrop.errors import NamedropError

if TYPE_CHECKING:
    from namedrop.labels.example import Example

FILE = click.Path(path_type=Path, readable=False, allow_dash=True)


def load_labels(paths: Sequence[Path]) -> "list[Example]":
    """Read the labelled posts, and report any repairs on stderr."""
    from namedrop.labels.read import read_labels
    from namedrop.labels.repairs import Repairs

    repairs, names = Repairs(), ", ".join(map(str, paths))
    examples = read_labels(*paths, repairs=repairs)
    say((f"{names}: {repair}: {count:,}" for repair, count in repairs.most_common()), err=True)
    if not examples:
        raise NamedropError(f"there are no labelled posts in {names}: give CoNLL or JSON Lines with some")
    return examples


def say(lines: Iterable[str], *, err: bool = False) -> None:
    """Print lines without control characters, since labels and posts are users' text."""
    from namedrop.results.terminal import printable

    for line in lines:
        click.echo(printable(line), err=err)


def refuse_options(names: Iterable[str], reason: str) -> None:
    """Raise a usage error if one of these options was given, since it would be silently ignored."""
    context, unused = click.get_current_context(), set(names)
    for option in context.command.params:
        if option.name in unused and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"{max(option.opts, key=len)} has no use with {reason}: leave it out.")


def comma_list(context: click.Context, option: click.Parameter, values: Sequence[str]) -> list[str]:
    """Split the values of a repeated option at their commas. This is a click callback."""
    return [name.strip() for value in values for name in value.split(",") if name.strip()]
