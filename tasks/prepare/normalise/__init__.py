"""Turns triples into entities, relations, types and attributes with one unit each."""
