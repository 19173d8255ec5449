"""Composes questions of every kind from a KB, each with the program that answers it."""
