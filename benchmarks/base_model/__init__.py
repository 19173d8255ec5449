"""Scores the base model on questions that people wrote."""
