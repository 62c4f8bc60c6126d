"""A user's list of names, and the spans of a post that spell them."""
