"""What to do when entries from two places have one id."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from namedrop.catalog.entry import Entry, merge_by_id
from namedrop.catalog.identity import folded_names, is_public_id, stated_kind
from namedrop.catalog.index import find_sorted
from namedrop.catalog.kinds import ANY_NAME
from namedrop.catalog.matcher import Matcher
from namedrop.catalog.snapshots import with_entries

_log = logging.getLogger(__name__)


def is_same_thing(old: Entry, new: Entry) -> bool:
    """Tell whether two entries with one id are the same thing. Two lists that both count from 1 share only ids."""
    shares_name = not folded_names(old.name, *old.aliases).isdisjoint(folded_names(new.name, *new.aliases))
    return (shares_name and could_share_kind(old, new)) or is_public_id(old.id)


def could_share_kind(old: Entry, new: Entry) -> bool:
    """Tell whether the entries state the same kind, or at least one of them states none."""
    return len({stated_kind(old.type), stated_kind(new.type)} - {None}) < 2


def updated(old: Entry, new: Entry, *, rename: bool = False) -> Entry:
    """Return `old` updated with all that `new` states. No name is lost: the one that is not used becomes an alias."""
    name = new.name if rename else old.name
    names = [other for other in (old.name, new.name) if other.casefold() != name.casefold()]
    aliases = dict.fromkeys((*old.aliases, *names, *new.aliases))
    return Entry(
        name,
        old.id,
        old.type if new.type == ANY_NAME else new.type,
        tuple(alias for alias in aliases if alias != name),
        old.year if new.year is None else new.year,
        old.popularity if new.popularity is None else new.popularity,
        new.require or old.require,
        new.exclude or old.exclude,
        {**old.meta, **new.meta},
    )


def reconciled(pairs: Iterable[tuple[Entry, Entry]], label: str, is_taken: Callable[[str], object]) -> list[Entry]:
    """Merge each pair of entries with one id, and return the entries that changed.

    If a pair are different things, the second gets its file's label before its id.
    """
    merged: list[Entry] = []
    relabelled: list[Entry] = []
    for old, new in pairs:
        if old == new:
            continue
        if is_same_thing(old, new):
            merged.append(updated(old, new))
            continue
        free_id = f"{label}:{new.id}"
        while is_taken(free_id):
            free_id = f"{label}:{free_id}"
        relabelled.append(replace(new, id=free_id))
    if relabelled:
        message = "%s reuses %d id(s) of another catalog file for other names, so those get a prefix, as in %s"
        _log.warning(message, label, len(relabelled), relabelled[0].id)
    return merged + relabelled


def joined(ours: Matcher, theirs: Matcher, label: str) -> Matcher:
    """Return both catalogs as one, which shares their indexes. Only entries with one id are read."""
    shared = list(_shared_ids(ours, theirs))
    dropped = theirs.removed | {row for _, row in shared}
    removed = ours.removed | {ours.first_rows[-1] + row for row in dropped}
    both = Matcher([*ours.indexes, *theirs.indexes], removed)
    pairs = ((ours.entry(our_row), theirs.entry(their_row)) for our_row, their_row in shared)
    changed = reconciled(pairs, label, lambda entry_id: both.rows_of([entry_id]))
    return with_entries(both, merge_by_id(changed)) if changed else both


def _shared_ids(ours: Matcher, theirs: Matcher) -> Iterator[tuple[int, int]]:
    for our_index, our_first in zip(ours.indexes, ours.first_rows, strict=False):
        for their_index, their_first in zip(theirs.indexes, theirs.first_rows, strict=False):
            their_positions, our_positions = find_sorted(our_index.id_hashes, their_index.id_hashes)
            our_rows = (our_index.id_rows[our_positions] + our_first).tolist()
            their_rows = (their_index.id_rows[their_positions] + their_first).tolist()
            for our_row, their_row in zip(our_rows, their_rows, strict=True):
                is_live = our_row not in ours.removed and their_row not in theirs.removed
                if is_live and ours.entry(our_row).id == theirs.entry(their_row).id:
                    yield our_row, their_row
