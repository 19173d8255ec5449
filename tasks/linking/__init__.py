"""Finds the entities and quantities that a question names."""
