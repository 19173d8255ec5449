"""What happens around a run's steps: the checks before it, the versions that it starts from, and its record."""
