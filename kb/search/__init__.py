"""Keyword search: BM25 in PostgreSQL, over heading-aware passages."""
