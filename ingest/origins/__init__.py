"""Where an import's files come from. None is ever executed, or unpacked under its own name."""

from ingest.origins.git_urls import is_git_url
from ingest.origins.opening import open_origin
from ingest.origins.origin import Origin

__all__ = ["Origin", "is_git_url", "open_origin"]
