"""Trained models by name: finding, comparing, promoting and exporting them."""
