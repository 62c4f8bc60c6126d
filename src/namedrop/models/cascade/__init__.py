"""The accurate model: the default one, and a large network for what it doubts."""
