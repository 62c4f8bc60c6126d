"""Fetch names from Wikidata."""
