"""Results out: JSON Lines, tables, CoNLL and highlighted text."""
