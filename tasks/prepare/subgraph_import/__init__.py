"""Takes ready-made subgraphs in place of a dump and its questions."""
