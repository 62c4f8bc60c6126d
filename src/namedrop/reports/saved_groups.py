"""The groups of open entities as a catalog, which a user can correct and give back."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike

import numpy as np

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import MAX_NAME_LENGTH, Entry
from namedrop.posts.in_results import unguarded
from namedrop.reports.counts import pair_counts
from namedrop.reports.forms import SIGNS
from namedrop.reports.mentions import OPEN_TIER, Mentions
from namedrop.results.cells import Cell
from namedrop.text.fold import fold

HEADER = ("name", "type", "aliases", "country", "evidence_mentions")


def group_rows(source: Mentions) -> Iterator[list[Cell]]:
    """Yield a row for each group, the most mentioned first."""
    # A short form may belong to different groups in different posts, but only one group can list it.
    names, spellings, uses = pair_counts(source.name, source.spelling)
    own_rows = {fold(name.name) for name in source.names if name.tier == OPEN_TIER}
    owners: dict[str, int] = {}
    aliases: dict[int, dict[str, None]] = {}
    for at in np.argsort(-uses, kind="stable").tolist():
        name, text = int(names[at]), source.spellings[spellings[at]]
        is_alias = source.names[name].tier == OPEN_TIER and _is_valid_name(text) and fold(text) not in own_rows
        if is_alias and owners.setdefault(fold(text), name) == name:
            aliases.setdefault(name, {})[text] = None
    mentions = np.bincount(source.name, minlength=len(source.names))
    for name in np.argsort(-mentions, kind="stable").tolist():
        label, kind, _, _, country = thing = source.names[name]
        if thing.tier == OPEN_TIER and _is_valid_name(label):
            cell = "|".join(aliases.get(name, ()))
            # A bar keeps a spreadsheet from running a handle, and a comma from being read as a separator.
            if cell and (not cell[0].isalnum() or "," in cell or ";" in cell):
                cell = f"|{cell}"
            yield [label, kind, cell, country, int(mentions[name])]


def _is_valid_name(text: str) -> bool:
    return bool(fold(text.lstrip(SIGNS))) and len(text) <= MAX_NAME_LENGTH and "|" not in text


def read_groups(path: str | PathLike[str]) -> list[Entry]:
    """Read saved groups, or any other catalog."""
    return [replace(entry, name=unguarded(entry.name)) for entry in Catalog.load(path)]
