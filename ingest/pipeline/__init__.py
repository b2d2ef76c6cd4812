"""The one way in: scrub, snapshot, convert, then link."""
