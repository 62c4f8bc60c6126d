"""Training for the Nerit tagger."""
