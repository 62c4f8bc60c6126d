"""Following a live stream of posts."""
