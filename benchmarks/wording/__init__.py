"""Questions worded as people ask them, to check a model that learns from templates.

The questions are model-written, by a model that saw the two knowledge bases but no question generator. Each has a
SPARQL query for its gold answer, which is what the knowledge base says, even where the world differs. Choose
settings on `dev`; `test` is for the reported figure only.
"""
