"""Adding to a catalog and removing from it, in ways that never lose an entry by accident."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry, has_own_id
from namedrop.catalog.files.merge import could_share_kind, is_same_thing, updated
from namedrop.catalog.index import find_texts
from namedrop.catalog.matcher import Matcher
from namedrop.catalog.store.lookup import rows_meant
from namedrop.errors import NamedropError
from namedrop.text.fold import fold

_MAX_LISTED = 5  # entries in one message


class Changes(NamedTuple):
    """The entries given to `merge_into`, by what became of them."""

    added: list[Entry]
    updated: list[Entry]
    unchanged: list[Entry]


def merge_into(
    catalog: Catalog, entries: Collection[Entry], *, overwrite: bool = False, rename: bool = False
) -> Changes:
    """Add the new entries, and bring those that the catalog has up to date.

    An entry is known by its id or, if it has none of its own, by its name, kind and year.
    """
    matcher = catalog.matcher()
    by_id = {old.id: old for old in map(matcher.entry, matcher.rows_of([entry.id for entry in entries]))}
    known_names = _known_names(matcher, [entry.name for entry in entries if entry.id not in by_id])
    before: dict[str, Entry] = {}
    after: dict[str, Entry] = {}
    for new in entries:
        old = by_id.get(new.id) or (_existing_by_name(matcher, new) if new.name in known_names else None)
        if old is None:
            after[new.id] = updated(after[new.id], new) if new.id in after else new
            continue
        if not overwrite and not is_same_thing(old, new):
            raise NamedropError(
                f"the id {old.id!r} belongs to {old.name!r} ({old.type}), not {new.name!r} ({new.type}): "
                "give another id, or pass --replace"
            )
        before[old.id] = old
        after[old.id] = replace(new, id=old.id) if overwrite else updated(after.get(old.id, old), new, rename=rename)
    changes = Changes([], [], [])
    for entry_id, entry in after.items():
        old = before.get(entry_id)
        if old is None:
            changes.added.append(entry)
        elif old == entry:
            changes.unchanged.append(entry)
        else:
            changes.updated.append(entry)
    if changes.added or changes.updated:
        catalog.add(*changes.added, *changes.updated)
    return changes


def remove_from(catalog: Catalog, names: Iterable[str], ids: Iterable[str], *, every: bool = False) -> list[Entry]:
    """Remove entries by name or id, and return them.

    `names` may hold ids too. One that fits several entries is refused, unless `every` is set.
    """
    matcher = catalog.matcher()
    wanted = [(name, rows_meant(matcher, name)) for name in names]
    wanted += [(entry_id, matcher.rows_of([entry_id])) for entry_id in ids]
    entries: list[Entry] = []
    for given, rows in wanted:
        found = [matcher.entry(row) for row in sorted(set(rows))]
        if not found:
            raise NamedropError(f"the catalog has no entry {given!r}: look for it with `namedrop catalog search`")
        if len(found) > 1 and not every:
            raise NamedropError(f"{_ambiguity(given, found, _by_id)}: pass --id for one, or --all")
        entries += found
    return catalog.remove(*entries)


def _known_names(matcher: Matcher, names: Sequence[str]) -> set[str]:
    keys = [fold(name) for name in names] if matcher.size else []
    known: set[str] = set()
    for index in matcher.indexes:
        positions, _ = find_texts(index.exact_hashes, keys)
        known.update(names[position] for position in positions.tolist())
    return known


def _existing_by_name(matcher: Matcher, new: Entry) -> Entry | None:
    """Find the catalog's entry for one that has no id of its own, by its name, kind and year."""
    if has_own_id(new):
        return None
    found = [
        old
        for old in map(matcher.entry, matcher.rows_named(new.name))
        if _words(old.name) == _words(new.name)
        and could_share_kind(old, new)
        and (old.year is None or new.year is None or old.year == new.year)
    ]
    found = [old for old in found if old.year == new.year] or found
    if len(found) > 1 and any(updated(old, new) != old for old in found):
        raise NamedropError(f"{_ambiguity(new.name, found, _by_year)}: give the year, type or id of one")
    return found[0] if found else None


def _words(name: str) -> list[str]:
    """Normalize only case and spacing, since "C++" is not "C#"."""
    return name.casefold().split()


def _ambiguity(given: str, entries: Sequence[Entry], describe: Callable[[Entry], str]) -> str:
    listed = ", ".join(map(describe, entries[:_MAX_LISTED]))
    return f"{given!r} fits {len(entries)} entries, {listed}" + ("..." if len(entries) > _MAX_LISTED else "")


def _by_id(entry: Entry) -> str:
    return f"{entry.id!r} ({entry.name!r}, {entry.year or entry.type})"


def _by_year(entry: Entry) -> str:
    """Describe an entry for a person. A generated id is a hash, which tells them nothing."""
    facts = (entry.type, entry.year, has_own_id(entry) and f"id {entry.id}")
    return f"{entry.name} ({', '.join(str(fact) for fact in facts if fact)})"
