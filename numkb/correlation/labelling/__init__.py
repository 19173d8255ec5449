"""Builds a labelled set from text: sentences go out to labellers, and their votes come back."""
