"""What is made from results: groups, counts, the report, and names that a catalog lacks."""
