"""Trains the planner, and answers with it."""
