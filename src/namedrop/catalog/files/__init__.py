"""Catalogs on disk. These modules read and write a `Matcher`, and know nothing of the live `Catalog`."""
