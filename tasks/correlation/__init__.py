"""Numerical correlation in text: whether two numbers in a sentence rise together, move apart, or do neither."""
