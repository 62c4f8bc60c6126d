"""Entries from the files in which people keep lists of names."""

from namedrop.catalog.sources.read import catalog_groups, read_entries

__all__ = ["catalog_groups", "read_entries"]
