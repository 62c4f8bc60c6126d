"""Training: a user's own models, and the recipe for the shipped ones."""
