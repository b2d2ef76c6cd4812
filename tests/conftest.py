import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from config.database.session import open_database
from tests.site import Site

pytest_plugins = [
    "tests.fixtures",
    "tests.model_server",
    "tests.embedding_models",
    "tests.bucket_server",
]


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and parallel workers must agree on every test's name."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Tests with processes of their own take longest. Left to the end, one would run alone."""
    items.sort(key=lambda item: {"site", "new_site"}.isdisjoint(item.fixturenames))


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_blocker):
    """The database of the tests' own home, made as any new site's is."""
    with ExitStack() as stack:
        with django_db_blocker.unblock():
            stack.enter_context(open_database())
        yield


@pytest.fixture(scope="session")
def corpora():
    folder = Path(__file__).resolve().parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("../shared/corpora is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("migrated")) as site:
        site.run("shell", "--command", "pass")
        yield site.home


@pytest.fixture
def site(tmp_path_factory, migrated_home):
    """An empty site for real processes. Copying a home is quicker than migrating one."""
    with Site(tmp_path_factory.mktemp("site")) as site:
        shutil.copytree(migrated_home, site.home)
        yield site


@pytest.fixture
def new_site(tmp_path_factory):
    """A site whose home does not exist yet."""
    with Site(tmp_path_factory.mktemp("site")) as site:
        yield site
