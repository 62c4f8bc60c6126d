"""Holds the folder that `namedrop --model accurate` loads."""
