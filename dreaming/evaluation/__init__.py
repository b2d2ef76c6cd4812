"""Runs a public test set through importing, dreaming and search."""
