"""Trained models: their names, cards, aliases and exports."""
