"""Scoring against gold labels."""
