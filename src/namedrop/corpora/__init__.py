"""The public corpora, read from a data folder in the formats they were published in."""
