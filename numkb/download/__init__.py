"""Fetches files and models from their hosts or from mirrors, and verifies them."""
