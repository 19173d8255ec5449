"""The pipeline's steps, as plain functions. `steps.py` lists them; `runner.py` runs one against a store."""
