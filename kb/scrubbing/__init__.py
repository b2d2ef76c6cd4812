"""Removes credentials from text before it is stored. Offline, and free of Django."""

from kb.scrubbing.scrubber import Scrubbed, scrub

__all__ = ["Scrubbed", "scrub"]
