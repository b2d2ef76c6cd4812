"""MkDocs sites, with the extensions that Material for MkDocs has made common."""

from ingest.readers.repositories.mkdocs.configuration import is_configuration
from ingest.readers.repositories.mkdocs.reading import read_site

__all__ = ["is_configuration", "read_site"]
