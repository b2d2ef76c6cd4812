"""Contracts: what each kind of page asks of its writers, as data."""
