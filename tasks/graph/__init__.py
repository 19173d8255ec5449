"""The adjacency of the KB as memory-mapped arrays, and look-ups by id, IRI and name."""
