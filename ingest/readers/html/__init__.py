"""HTML to Lorewell's Markdown, for every reader that meets some."""

from ingest.readers.html.blocks import html_to_markdown

__all__ = ["html_to_markdown"]
