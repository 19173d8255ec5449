"""The pipeline's steps, as plain functions. `dag.py` lists them."""
