"""A fixed set of entries with their keys, in flat arrays that load without parsing."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from namedrop.catalog.candidate import Form
from namedrop.catalog.entry import Entry, pack_entry, unpack_entry
from namedrop.catalog.hashing import EDGE, Hashes, Indices, expand, hash_texts, laid_end_to_end
from namedrop.catalog.kinds import KINDS, WORK_KINDS, nearest_kind
from namedrop.catalog.own_columns import always_counted, exactly_cased, has_roles
from namedrop.catalog.spellings import loose_spellings, spellings
from namedrop.text.usage import lower_case_zipfs

INDEX_VERSION = 4
"""Raise it when folding, spellings, word usage or hashing change: stored indexes are then built again."""

HEAD, TAIL = range(2)
SHORTEST_TYPO_KEY = 7
SMALL_CATALOG = 5_000
"""In a larger one, most words are a part of some name and most runs of letters are initials, so no loose key counts."""

_FORMS_WITHOUT_TYPOS = (Form.TICKER, Form.INITIALS, Form.NICKNAME, Form.INNER)

IS_WORK = np.isin(KINDS, WORK_KINDS)
_KIND_NUMBER = {kind: number for number, kind in enumerate(KINDS)}
_BLOCK = 20_000


@dataclass(frozen=True, eq=False)
class Index:
    """Entries by row, and their keys by number. An `_ends` array cuts the `_bytes` array before it into items."""

    entry_bytes: NDArray[np.uint8]
    entry_ends: NDArray[np.int64]
    kinds: NDArray[np.uint8]
    id_hashes: Hashes
    id_rows: NDArray[np.uint32]
    # A key is one spelling of one entry.
    key_bytes: NDArray[np.uint8]
    key_ends: NDArray[np.uint32]
    key_rows: NDArray[np.uint32]
    key_forms: NDArray[np.uint8]
    key_signs: NDArray[np.uint8]
    key_is_loose: NDArray[np.bool_]
    key_zipfs: NDArray[np.float16]
    """How frequent each key is in lower case."""
    key_parities: NDArray[np.uint32]
    exact_hashes: Hashes
    exact_keys: NDArray[np.uint32]
    typo_hashes: Hashes
    typo_keys: NDArray[np.uint32]
    edges: Hashes
    """By the hash of a key's first letters (row `HEAD`) or last (row `TAIL`), a bit for each length of key."""
    conditional: NDArray[np.bool_]
    """Which entries have a rule of the user's: words that a post must or must not hold, `always` or `exact_case`."""
    longest_key: NDArray[np.int64]

    @classmethod
    def build(cls, entries: Iterable[Entry]) -> "Index":
        """Index entries whose ids differ. Only as many as a small catalog holds get their loose keys."""
        builder = _Builder()
        remaining = iter(entries)
        while block := list(islice(remaining, _BLOCK)):
            builder.add(block, with_loose=len(builder.kinds) + len(block) <= SMALL_CATALOG)
        return builder.finish()

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        """Return everything it holds: `Index(**arrays)` is the same index."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(self.kinds)

    @cached_property
    def has_only_works(self) -> bool:
        """Whether every entry is a film, a book or another work."""
        return bool(IS_WORK[self.kinds].all())

    def entry(self, row: int) -> Entry:
        """Read the entry in a row."""
        return unpack_entry(self.entry_bytes[self.entry_ends[row] : self.entry_ends[row + 1]].tobytes())

    def entries(self) -> Iterator[Entry]:
        """Read every entry in order."""
        return map(self.entry, range(len(self)))

    def rows_of(self, entry_ids: Sequence[str]) -> list[int]:
        """Return the rows of the entries that have one of these ids."""
        which, places = find_texts(self.id_hashes, entry_ids)
        found = zip(which.tolist(), self.id_rows[places].tolist(), strict=True)
        return [row for at, row in found if self.entry(row).id == entry_ids[at]]

    def rows_with_key(self, key: str) -> list[int]:
        """Return the rows of the entries that have this folded spelling."""
        _, places = find_texts(self.exact_hashes, [key])
        return sorted(self.key_rows[self.exact_keys[places]].tolist())

    def key(self, number: int) -> str:
        """Return the letters of a key."""
        return self.key_bytes[self.key_ends[number] : self.key_ends[number + 1]].tobytes().decode()

    def keys(self, numbers: NDArray[np.uint32]) -> list[str]:
        """Return the letters of many keys."""
        letters = self.key_bytes.data
        bounds = zip(self.key_ends[numbers].tolist(), self.key_ends[numbers + 1].tolist(), strict=True)
        return [str(letters[start:end], "utf-8") for start, end in bounds]

    def key_lengths(self, side: int, edge_hashes: Hashes) -> Hashes:
        """Return a bit for each length that a key with such letters at its `HEAD` or `TAIL` may have."""
        lengths: Hashes = self.edges[side][_bucket(edge_hashes, self.edges.shape[1])]
        return lengths


def find_sorted(table: Hashes, wanted: Hashes) -> tuple[Indices, Indices]:
    """Return every pair of equal values, as positions in `wanted` and in `table`."""
    if not (len(table) and len(wanted)):
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    order = wanted.argsort()  # a search in order stays in the processor's cache
    in_order = wanted[order]
    firsts = table.searchsorted(in_order)
    present = table.take(firsts, mode="clip") == in_order
    found, firsts = order[present], firsts[present]
    if not len(found):
        return found, firsts
    owners, places = expand(firsts, table.searchsorted(wanted[found], "right") - firsts)
    return found[owners], places


def find_texts(table: Hashes, texts: Sequence[str]) -> tuple[Indices, Indices]:
    """Do as `find_sorted` does, for the hashes of whole texts."""
    blocks = [hash_texts(list(texts[start : start + _BLOCK])) for start in range(0, len(texts) or 1, _BLOCK)]
    return find_sorted(table, np.concatenate(blocks))


def length_bits(lengths: Indices) -> Hashes:
    """Return a bit for each length. All from 63 on share the last."""
    return np.uint64(1) << np.minimum(lengths, 63).astype(np.uint64)


def _bucket(hashes: Hashes, buckets: int) -> Indices:
    return (hashes >> np.uint64(65 - buckets.bit_length())).astype(np.intp)


def _has_conditions(entry: Entry) -> bool:
    if entry.meta and has_roles(entry) and (always_counted(entry) or exactly_cased(entry)):
        return True
    return bool(entry.require or entry.exclude)


class _Builder:
    """Takes entries a block at a time, so that a large catalog never holds its keys as strings."""

    def __init__(self) -> None:
        self.entry_bytes, self.key_bytes = bytearray(), bytearray()
        self.entry_sizes, self.key_sizes, self.key_rows = array("I", [0]), array("I", [0]), array("I")
        self.kinds, self.conditional = bytearray(), bytearray()
        self.key_forms, self.key_signs, self.key_is_loose = bytearray(), bytearray(), bytearray()
        self.parts: dict[str, list[NDArray[Any]]] = {}
        self.add([], with_loose=False)

    def add(self, entries: list[Entry], *, with_loose: bool) -> None:
        first_key = len(self.key_rows)
        keys: list[str] = []
        bare: dict[int, str] = {}  # "the heat" is as ordinary as "heat"
        for row, entry in enumerate(entries, len(self.kinds)):
            spelled = spellings(entry)
            self.key_is_loose += bytes(len(spelled))
            if with_loose:
                spelled.update(loose_spellings(entry, spelled))
                self.key_is_loose += b"\1" * (len(self.key_rows) + len(spelled) - len(self.key_is_loose))
            for key, sign in spelled:
                keys.append(key)
                if key.startswith("the") and (key[3:], sign) in spelled:
                    bare[len(keys) - 1] = key[3:]
                self.key_signs.append(sign)
            self.key_forms.extend(spelled.values())
            self.key_rows.extend([row] * len(spelled))
            self.kinds.append(_KIND_NUMBER[nearest_kind(entry.type)])
            self.conditional.append(_has_conditions(entry))
            self.entry_bytes += (packed := pack_entry(entry))
            self.entry_sizes.append(len(packed))
        encoded = [key.encode() for key in keys]
        self.key_bytes += b"".join(encoded)
        self.key_sizes.extend(map(len, encoded))

        for position, key in bare.items():
            encoded[position] = key.encode()
        letters, starts, ends = laid_end_to_end(keys)
        lengths = ends - starts
        forms = np.array(self.key_forms[first_key:], np.uint8)
        mistyped = np.flatnonzero((lengths >= SHORTEST_TYPO_KEY) & ~np.isin(forms, _FORMS_WITHOUT_TYPOS))
        long = lengths >= EDGE
        parts: dict[str, NDArray[Any]] = {
            "ids": hash_texts([entry.id for entry in entries]),
            "exact": letters.hash(starts, ends),
            "zipfs": (lower_case_zipfs(encoded) if keys else np.zeros(0)).astype(np.float16),
            "parities": letters.parities(starts, ends),
            "typo": letters.typo_hashes(starts[mistyped], ends[mistyped], lengths[mistyped]).ravel(),
            "typo_keys": np.tile(mistyped + first_key, 3).astype(np.uint32),
            "heads": letters.edge_hash(starts[long]),
            "tails": letters.edge_hash(ends[long] - EDGE),
            "lengths": lengths[long].astype(np.int16),
        }
        for name, values in parts.items():
            self.parts.setdefault(name, []).append(values)

    def _sorted(self, name: str) -> tuple[Hashes, NDArray[np.uint32]]:
        hashes = np.concatenate(self.parts.pop(name))
        order = hashes.argsort().astype(np.uint32)
        return hashes[order], order

    def finish(self) -> Index:
        lengths = np.concatenate(self.parts.pop("lengths"))
        edges = np.zeros((2, 1 << min(len(lengths).bit_length() + 4, 19)), np.uint64)
        for table, side in zip(edges, ("heads", "tails"), strict=True):
            np.bitwise_or.at(table, _bucket(np.concatenate(self.parts.pop(side)), len(table)), length_bits(lengths))
        id_hashes, id_rows = self._sorted("ids")
        exact_hashes, exact_keys = self._sorted("exact")
        typo_hashes, typo_order = self._sorted("typo")
        return Index(
            entry_bytes=np.frombuffer(self.entry_bytes, np.uint8),
            entry_ends=np.cumsum(self.entry_sizes, dtype=np.int64),
            kinds=np.frombuffer(self.kinds, np.uint8),
            id_hashes=id_hashes,
            id_rows=id_rows,
            key_bytes=np.frombuffer(self.key_bytes, np.uint8),
            key_ends=np.cumsum(self.key_sizes, dtype=np.uint32),
            key_rows=np.array(self.key_rows, np.uint32),
            key_forms=np.frombuffer(self.key_forms, np.uint8),
            key_signs=np.frombuffer(self.key_signs, np.uint8),
            key_is_loose=np.frombuffer(self.key_is_loose, np.bool_),
            key_zipfs=np.concatenate(self.parts.pop("zipfs")),
            key_parities=np.concatenate(self.parts.pop("parities")),
            exact_hashes=exact_hashes,
            exact_keys=exact_keys,
            typo_hashes=typo_hashes,
            typo_keys=np.concatenate(self.parts.pop("typo_keys"))[typo_order],
            edges=edges,
            conditional=np.frombuffer(self.conditional, np.bool_),
            longest_key=np.array([lengths.max(initial=EDGE)], np.int64),
        )
