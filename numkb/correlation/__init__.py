"""Numerical correlation in text: marked sentences, labelling them, and judging them with a trained model."""
