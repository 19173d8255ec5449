"""Retrieves each question's subgraph and the values of its most relevant attributes."""
