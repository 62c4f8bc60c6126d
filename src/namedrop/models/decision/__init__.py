"""The decision stage: from what is known of a candidate to the chance that it is a mention.

A *feature* is one number about a candidate. Features come in *groups*, each of which answers one of a reader's
questions, such as "could these words be here by chance?". No feature says which entry a candidate is.
"""
