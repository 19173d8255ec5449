"""The steps that train models, and the loading of what they store."""
