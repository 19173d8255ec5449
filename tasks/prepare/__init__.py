"""The steps that lead from a dump to questions, number graphs and subgraphs."""
