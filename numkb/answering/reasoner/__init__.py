"""Answers with a reasoner, alone or with the plug-in, on a retrieved subgraph."""
