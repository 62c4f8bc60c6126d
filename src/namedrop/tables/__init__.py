"""Records from the files that people have, whatever their format. Posts and catalogs are both read through here."""
