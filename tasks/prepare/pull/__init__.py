"""Finds dumps and question files, downloads those that are remote, and checksums them."""
