"""A user's list of names, and the stretches of a post that spell them."""
