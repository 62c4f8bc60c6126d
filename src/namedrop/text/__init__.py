"""Words, folding and patterns: what can be read from a text with no model."""
