"""Where an import's files come from. Nothing in an origin is ever executed or unpacked to disk."""

from ingest.origins.git_urls import is_git_url
from ingest.origins.opening import open_origin
from ingest.origins.origin import Origin

__all__ = ["Origin", "is_git_url", "open_origin"]
