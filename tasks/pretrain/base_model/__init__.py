"""Trains the base model on questions that come with SQL. `python -m numkb.tasks.pretrain.base_model` runs it."""
