"""What comments are made of: mentions, links and their HTML."""
