"""Training for the transformer model. Needs the `train` extra."""
