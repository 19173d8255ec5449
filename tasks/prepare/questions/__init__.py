"""Reads question files, and generates questions from the KB."""
