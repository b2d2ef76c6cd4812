import pytest

from ingest.documents import TextFile
from ingest.readers import read_documents


@pytest.fixture
def read():
    return lambda files: read_documents([TextFile(path, text) for path, text in files.items()])


@pytest.fixture
def read_one(read):
    def read_only_document(text, path="page.md"):
        (document,) = read({path: text})
        return document

    return read_only_document
