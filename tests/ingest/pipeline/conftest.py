import pytest

from ingest.documents import Format
from ingest.readers import formats


@pytest.fixture
def import_items(import_files, monkeypatch):
    """Imports a source whose reader gives exactly `items`."""

    def run(*items, files=None, **options):
        given = Format(name="given", label="Given", detect=bool, read=lambda _files: iter(items))
        with monkeypatch.context() as patch:
            patch.setattr(formats, "FORMATS", [given])
            return import_files(files or {"export.xml": "<export/>"}, **options)

    return run
