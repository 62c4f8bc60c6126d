"""Readers for the public corpora, and for the labels and lists that the project made."""

from pathlib import Path

OWN_DATA = Path(__file__).parents[1] / "data"
