"""Posts, and the files and streams that they come in."""
