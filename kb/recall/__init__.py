"""What a space knows about a question: as a pack within a token budget, or as a cited answer."""
