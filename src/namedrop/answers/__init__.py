"""From results to answers: counts, the report, and names that a catalog lacks."""
