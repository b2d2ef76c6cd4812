import os
from pathlib import Path

import django
import pytest

from config.database.managed import managed_server

if (Path(__file__).parent / "fixtures.py").exists():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    pytest_plugins = ["tests.fixtures"]


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this before it creates the test database, and only then."""
    with managed_server():
        yield


@pytest.fixture(scope="session")
def corpora():
    folder = Path(__file__).resolve().parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("../shared/corpora is not beside this checkout")
    return folder
