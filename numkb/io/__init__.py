"""Reads and writes the file formats that users have."""
