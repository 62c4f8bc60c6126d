"""One run of `tag` or `find`: read ahead, spread the work over cores, and write so that a run can resume."""
