"""One HTML page on a run, which needs no other file."""
