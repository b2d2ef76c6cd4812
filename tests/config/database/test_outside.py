"""DATABASE_URL, pointed at other databases in the server that these tests already run."""

import socket
from urllib.parse import quote

import pytest
from django.db import connection

from config.database import connection_settings, schema
from config.database.connection import use_pool
from config.errors import StartupError


@pytest.fixture
def outside(transactional_db):
    """Makes an empty database, and gives its URL."""

    def create(options="", role="lorewell"):
        connection.cursor().execute(f"CREATE DATABASE outside TEMPLATE template0 {options}")
        return f"postgresql://{role}@{quote(connection.settings_dict['HOST'], safe='')}/outside"

    connection.cursor().execute("CREATE ROLE tenant LOGIN")
    yield create
    connection.cursor().execute("DROP DATABASE outside WITH (FORCE)")
    connection.cursor().execute("DROP ROLE tenant")


def test_two_commands_at_once_migrate_an_outside_server_once(new_site, outside):
    env = {"DATABASE_URL": outside()}
    code = "from django.contrib.sessions.models import Session; print(Session.objects.count())"
    commands = [new_site.start("shell", "-v0", "-c", code, env=env) for _ in range(2)]

    assert [command.communicate() for command in commands] == [("0\n", "")] * 2
    assert not (new_site.home / "database").exists()


def test_a_role_that_may_not_enable_pgvector_is_told_whom_to_ask(new_site, outside):
    line = new_site.failure("migrate", env={"DATABASE_URL": outside("OWNER tenant", "tenant")})

    assert 'Have a superuser run "CREATE EXTENSION vector"' in line


def test_another_encoding_is_refused(new_site, outside):
    url = outside("ENCODING 'LATIN1' LOCALE_PROVIDER libc LOCALE 'C'")

    assert "encoding is LATIN1" in new_site.failure("shell", env={"DATABASE_URL": url})


@pytest.mark.django_db
def test_a_server_without_pgvector_says_what_to_install():
    connection.cursor().execute(
        "CREATE TEMPORARY VIEW pg_available_extensions AS "
        "SELECT * FROM pg_catalog.pg_available_extensions WHERE name <> 'vector'"
    )

    with pytest.raises(StartupError, match="Install pgvector there, or unset DATABASE_URL"):
        schema.prepare_server()


def test_a_server_that_is_down_is_one_line_without_the_password(new_site):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"postgresql://me:sesame@127.0.0.1:{unanswered.getsockname()[1]}/wiki"
        line = new_site.failure("shell", env={"DATABASE_URL": url})

    assert "Connection refused" in line
    assert "Check DATABASE_URL" in line
    assert "sesame" not in line


@pytest.mark.parametrize(
    "url",
    [
        "sesame",
        "mysql://me:sesame@db/wiki",
        "sqlite://:memory:",
        "postgresql://me:sesame@db",
        "postgresql://me:sesame@db:port/wiki",
        "postgresql://me:12/sesame@db/wiki",
        "postgresql://me:ses#ame@db/wiki",
        "postgresql://me:sesame@[db/wiki",
    ],
)
def test_a_bad_url_is_refused_without_being_echoed(monkeypatch, url):
    monkeypatch.setenv("DATABASE_URL", url)

    with pytest.raises(StartupError, match="not a PostgreSQL address") as refusal:
        connection_settings()
    assert "sesame" not in str(refusal.value)


def test_a_url_keeps_its_options_and_only_the_web_process_pools(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", " postgres://me:a%2Fb@db:6432/wiki?sslmode=require\n")
    database = connection_settings()

    assert [database[key] for key in ("PASSWORD", "PORT", "NAME")] == ["a/b", 6432, "wiki"]
    assert database["OPTIONS"] == {
        "connect_timeout": 10,
        "application_name": "lorewell",
        "keepalives_idle": 15,
        "keepalives_interval": 5,
        "keepalives_count": 3,
        "sslmode": "require",
    }
    use_pool(database)
    assert (database["CONN_MAX_AGE"], database["OPTIONS"]["pool"]["max_size"]) == (0, 20)
