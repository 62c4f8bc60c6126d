"""Whether two records with one id are about one thing."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from namedrop.catalog.kinds import ANY_NAME, model_kind
from namedrop.text.fold import fold

_PUBLIC_ID = re.compile(r"(?:tt|nm)[0-9]{7,}|(?:.*wikidata\.org/entity/)?Q[0-9]+")

_Item = TypeVar("_Item")


def is_public_id(entry_id: str) -> bool:
    """Tell whether an id is from IMDb or Wikidata, and so means the same thing in every file."""
    return _PUBLIC_ID.fullmatch(entry_id) is not None


def stated_kind(entry_type: str) -> str | None:
    """Return one spelling for a kind, the same for `Movies` and `film`, or None if no kind is stated."""
    if entry_type == ANY_NAME:
        return None
    return kind if (kind := model_kind(entry_type)) != ANY_NAME else fold(entry_type)


def folded_names(*names: str) -> set[str]:
    """Return the folded names. One that folds to nothing stays as it is."""
    return {fold(name) or name for name in names}


def linked(items: Sequence[_Item], keys_of: Callable[[_Item], Iterable[Hashable]]) -> list[list[_Item]]:
    """Group the items that share a key, directly or through other items. Each group keeps the items' order."""
    parents = list(range(len(items)))

    def root(at: int) -> int:
        while parents[at] != at:
            parents[at] = parents[parents[at]]
            at = parents[at]
        return at

    holders: dict[Hashable, int] = {}
    for at, item in enumerate(items):
        for key in keys_of(item):
            ours, theirs = root(at), root(holders.setdefault(key, at))
            parents[ours] = theirs
    groups: dict[int, list[_Item]] = {}
    for at, item in enumerate(items):
        groups.setdefault(root(at), []).append(item)
    return list(groups.values())
