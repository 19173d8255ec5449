"""Answers with the planner, which turns a question into a program and runs it."""
