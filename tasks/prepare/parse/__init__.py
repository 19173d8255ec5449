"""Turns dump files into a table of triples and a table of rejected lines."""
