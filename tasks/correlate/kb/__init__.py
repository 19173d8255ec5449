"""Labels and slopes that are measured in a KB, not judged."""
