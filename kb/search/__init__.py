"""Search over heading-aware passages: BM25, then meaning, then a hop through entities."""
