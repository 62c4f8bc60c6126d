"""Train Ashwini and Choi's recognizer."""
