"""Resolving what a body refers to, and keeping it resolved."""
