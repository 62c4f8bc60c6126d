"""The one definition of a result, with its reader and its writers: JSON Lines, tables, CoNLL and highlighted text."""
