"""Decide what the rows of a count are: things in place of spellings, listed names, and names left out."""

import logging
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import groupby

import numpy as np

from namedrop.catalog.entry import Entry, has_own_id, with_kind
from namedrop.catalog.kinds import ANY_NAME
from namedrop.reports.forms import SIGNS
from namedrop.reports.grouping import Groups, Spelling, group
from namedrop.reports.mentions import OPEN_TIER, Mentions, Name, Numbers
from namedrop.text.fold import fold

_log = logging.getLogger("namedrop")


def grouped(source: Mentions, saved: Iterable[Entry] = ()) -> Mentions:
    """Give each thing one name. Catalog entries, dates, links and the like stay as they are."""
    is_open = np.array([name.tier == OPEN_TIER for name in source.names], np.bool_)
    if not is_open.any():
        return source
    mentions = np.flatnonzero(is_open[source.name])
    used, firsts, which, uses = np.unique(
        source.spelling[mentions], return_index=True, return_inverse=True, return_counts=True
    )
    written = zip(used.tolist(), source.name[mentions[firsts]].tolist(), uses.tolist(), strict=True)
    groups = group([Spelling(source.spellings[at], source.names[name].type, n) for at, name, n in written], saved)
    name = source.name.copy()
    name[mentions] = len(source.names) + _things_of_mentions(groups, which, source.post[mentions])
    names = [*source.names, *(Name(label, kind, country=country) for label, kind, country in groups.things)]
    is_used = np.bincount(name, minlength=len(names)) > 0
    is_used[: len(is_open)] = ~is_open
    return replace(source, names=names, name=name).keeping(is_used & [bool(each.type) for each in names])


def _things_of_mentions(groups: Groups, spellings: Numbers, posts: Numbers) -> Numbers:
    """Return each mention's thing. A short form goes to the one full name that fits it in its own post."""
    things = np.array(groups.thing_of, np.int64)[spellings]
    is_short = np.isin(spellings, list(groups.fitting))
    mixed = np.flatnonzero(np.isin(posts, np.intersect1d(posts[is_short], posts[~is_short])))
    for _, in_post in groupby(mixed, posts.__getitem__):
        mentions = list(in_post)
        named = {int(things[at]) for at in mentions if not is_short[at]}
        for at in mentions:
            if is_short[at] and len(fitting := named & groups.fitting[int(spellings[at])]) == 1:
                things[at] = fitting.pop()
    return things


def with_listed(source: Mentions, entries: Iterable[Entry]) -> Mentions:
    """Give each of a catalog's entries a row, even if no post names it."""
    found = {(name.id, name.name): at for at, name in enumerate(source.names) if name.id is not None}
    kinds = sorted({name.type for name in source.names if name.id is not None})
    names, listed = list(source.names), []
    for entry in entries:
        # A list may get its kind from `find --type`, and an id that namedrop makes depends on the kind.
        has_no_kind = entry.type == ANY_NAME
        versions = [with_kind(entry, kind) for kind in kinds] if has_no_kind and not has_own_id(entry) else [entry]
        at = next((found[each.id, each.name] for each in versions if (each.id, each.name) in found), len(names))
        if at == len(names):
            entry = with_kind(entry, kinds[0]) if len(kinds) == 1 else entry
            names.append(Name(entry.name, entry.type, entry.id, entry.year))
        listed.append(at)
    missed = source.near_misses and replace(source.near_misses, names=names)
    return replace(source, names=names, near_misses=missed, listed=np.unique(np.array(listed, np.int64)))


def without(source: Mentions, names: Collection[str], types: Collection[str]) -> Mentions:
    """Leave out the rows that have one of these names, ids or types, in any case of letters."""
    keys, kinds = set(map(_key, names)), {kind.casefold() for kind in types}
    present = {label for each in source.names for label in (_key(each.name), each.id)}
    for name in names:
        if name not in present and _key(name) not in present:
            _log.warning("No row is called %r, so it leaves nothing out. Give a row's name, not a spelling.", name)
    is_out = [_key(each.name) in keys or each.id in names or each.type.casefold() in kinds for each in source.names]
    return source.keeping(~np.array(is_out, np.bool_))


def _key(name: str) -> str:
    return fold(name) + name[len(name.rstrip("+#")) :] or name.lstrip(SIGNS)
