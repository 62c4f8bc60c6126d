"""Judging a results file."""
