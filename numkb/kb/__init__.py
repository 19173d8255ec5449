"""Reads a prepared KB: its graph, names and vectors, entity linking, retrieval and queries."""
