"""reStructuredText, with Sphinx's roles and directives, to Markdown. Nothing is executed."""

from ingest.readers.rst.conversion import Converted, convert, rst_to_markdown

__all__ = ["Converted", "convert", "rst_to_markdown"]
