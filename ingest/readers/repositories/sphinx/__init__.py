"""Sphinx projects, and reStructuredText files outside any."""

from ingest.readers.repositories.sphinx.projects import Project, find_projects, is_rst
from ingest.readers.repositories.sphinx.reading import read_project

__all__ = ["Project", "find_projects", "is_rst", "read_project"]
