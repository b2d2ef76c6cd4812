"""Markdown: reading its links and citations, and rendering it. Nothing here touches Django."""
