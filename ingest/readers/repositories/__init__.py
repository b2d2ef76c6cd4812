"""Repositories. The formats differ only in name: one reader takes whatever sites it finds."""

from ingest.documents import Files, Format
from ingest.readers.file_types import is_readable
from ingest.readers.repositories import mkdocs, sphinx
from ingest.readers.repositories.reading import read_repository
from ingest.readers.repositories.source_files import is_code
from ingest.readers.repositories.tree import tree_of


def _has_mkdocs(files: Files) -> bool:
    return any(map(mkdocs.is_configuration, files.paths)) and any(map(is_readable, files.paths))


def _has_sphinx(files: Files) -> bool:
    return any(project.home for project in sphinx.find_projects(tree_of(files)))


def _is_mostly_rst(files: Files) -> bool:
    return sum(map(sphinx.is_rst, files.paths)) > sum(map(is_readable, files.paths))


def _is_repository(files: Files) -> bool:
    return any(is_code(path) or sphinx.is_rst(path) for path in files.paths)


FORMATS = [
    Format(name="mkdocs", label="MkDocs", detect=_has_mkdocs, read=read_repository),
    Format(name="sphinx", label="Sphinx", detect=_has_sphinx, read=read_repository),
    Format(name="rst", label="reStructuredText", detect=_is_mostly_rst, read=read_repository),
    Format(name="markdown", label="Repository", detect=_is_repository, read=read_repository),
]
