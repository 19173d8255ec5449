"""The paper's experiments: a grid of runs, and the tables and plots made from them."""
