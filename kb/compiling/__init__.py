"""Approved artifacts, as the files that coding agents load."""
