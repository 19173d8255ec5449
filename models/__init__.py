"""Torch modules, their losses and the trainer. Knows neither Prefect nor the store."""
