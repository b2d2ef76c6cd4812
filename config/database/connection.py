"""Django's settings for the database. Nothing here starts or contacts a server."""

from typing import Any

import dj_database_url

from config.database.layout import DATABASE_NAME, PORT, ROLE, Layout
from config.environment import setting
from config.errors import StartupError
from config.home import home_folder

# And so the number of requests that one web process works on at once.
WEB_CONNECTIONS = 20
# A server that fails over closes no connection, so its silence has to be noticed.
_KEEPALIVES = {
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}
_ENGINE = "django.db.backends.postgresql"


def outside_url() -> str:
    return setting("DATABASE_URL")


def connection_settings() -> dict[str, Any]:
    url = outside_url()
    server = _outside_server(url) if url else _managed_server()
    return {
        **server,
        # By the name, kb.presence finds the site's other processes.
        "OPTIONS": {"connect_timeout": 10, "application_name": "lorewell"}
        | (_KEEPALIVES if url else {})
        | server.get("OPTIONS", {}),
        # django-q2 closes aged connections whenever it polls or enqueues, which would
        # release the advisory locks of a running job.
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
    }


def use_pool(database: dict[str, Any]) -> None:
    """For the web process only: a pool's threads and sockets do not survive a worker's fork."""
    database["CONN_MAX_AGE"] = 0
    database["OPTIONS"]["application_name"] += " web"
    database["OPTIONS"]["pool"] = {
        "min_size": 2,
        "max_size": WEB_CONNECTIONS,
        "timeout": 15,
        # Its waits double until then, and would outlast a long outage by minutes.
        "reconnect_timeout": 4,
    }


def _managed_server() -> dict[str, Any]:
    return {
        "ENGINE": _ENGINE,
        "NAME": DATABASE_NAME,
        "USER": ROLE,
        "HOST": str(Layout(home_folder()).socket_folder),
        "PORT": PORT,
    }


def _outside_server(url: str) -> dict[str, Any]:
    try:
        server = dict(dj_database_url.parse(url))
    except ValueError:
        server = {}
    name = str(server.get("NAME", ""))
    # An "@" in the name is the end of a password that held an unencoded "/".
    if server.get("ENGINE") != _ENGINE or not name or "@" in name:
        raise StartupError(
            "DATABASE_URL is not a PostgreSQL address. Write it as "
            "postgresql://USER:PASSWORD@HOST:PORT/NAME, with special characters percent-encoded."
        )
    return server
