"""Vectors for passages. Nothing waits for them: they fill in behind each write."""
