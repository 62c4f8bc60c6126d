"""Entries from the files in which people keep lists of names."""

from namedrop.catalog.sources.read import read_entries

__all__ = ["read_entries"]
