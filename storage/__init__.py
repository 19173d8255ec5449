"""The versioned store and the schema of each stored table. Knows neither torch nor Prefect."""
