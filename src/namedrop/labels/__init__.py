"""Labelled posts, as training and scoring read them."""
