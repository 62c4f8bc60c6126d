"""The recipe that rebuilds the shipped models from public data."""
