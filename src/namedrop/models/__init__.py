"""Models: each tags words, scores catalog candidates, or both."""
