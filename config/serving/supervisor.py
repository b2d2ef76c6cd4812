"""Runs the database, the web process and the job clusters, and restarts whichever dies."""

import http.client
import logging
import socket
import time
from collections.abc import Callable
from typing import NoReturn

from django import db

from config.clusters import DEFAULT_CLUSTER, SLOW_CLUSTER
from config.database.managed import revive
from config.database.server import Server
from config.database.session import open_database
from config.errors import StartupError, first_line
from config.processes import uninterrupted, wait_until
from config.public_address import public_url
from config.serving.address import allowed_hosts, listen, local_host, site_url
from config.serving.child import Child
from config.serving.orphans import adopt_orphans, reap_orphans
from kb.actions.accounts import issue_setup_path
from kb.jobs.schedules import install_schedules

logger = logging.getLogger(__name__)

_STARTUP_SECONDS = 120


def serve(*, host: str, port: int, announce: Callable[[str, str | None], None]) -> NoReturn:
    """Runs until interrupted. `announce` gets the site's URL and the first admin's link."""
    adopt_orphans()
    with listen(host, port) as listener, open_database() as server:
        port = listener.getsockname()[1]
        install_schedules()
        web = _web(host, listener)
        clusters = [_cluster(DEFAULT_CLUSTER), _cluster(SLOW_CLUSTER)]
        try:
            web.start()
            _wait_for_answer(web, local_host(host), port)
            for cluster in clusters:
                cluster.start()
            url, setup_path = site_url(host, port), issue_setup_path()
            db.connections.close_all()
            announce(url, (public_url() or url) + setup_path if setup_path else None)
            _supervise(server, [web, *clusters])
        finally:
            with uninterrupted():
                for child in (*clusters, web):
                    child.stop()


def _web(host: str, listener: socket.socket) -> Child:
    return Child(
        "web server",
        ["config.serving.web", str(listener.fileno())],
        environment={"LOREWELL_ALLOWED_HOSTS": allowed_hosts(host), "Q_CLUSTER_NAME": ""},
        descriptors=[listener.fileno()],
    )


def _cluster(name: str) -> Child:
    return Child(
        f'"{name}" job cluster',
        ["config.serving.workers", name],
        environment={"Q_CLUSTER_NAME": name},
    )


def _wait_for_answer(web: Child, host: str, port: int) -> None:
    wait_until(lambda: web.has_died() or bool(_health(host, port)), seconds=_STARTUP_SECONDS)
    if web.has_died() or _health(host, port, seconds=30) != http.HTTPStatus.OK:
        raise StartupError("The web server did not start. Its own messages above say why.")


def _health(host: str, port: int, seconds: float = 2) -> int | None:
    connection = http.client.HTTPConnection(host, port, timeout=seconds)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status
    except (OSError, http.client.HTTPException):
        return None
    finally:
        connection.close()


def _supervise(server: Server | None, children: list[Child]) -> NoReturn:
    while True:
        time.sleep(1)
        reap_orphans()
        if server and not server.is_listening():
            logger.warning("The database stopped answering. Restarting it.")
            revive(server)
            _restart(children)
        if dead := [child for child in children if child.is_due_to_restart()]:
            for child in dead:
                logger.warning("The %s stopped. Restarting it.", child.name)
            _restart(dead)


def _restart(children: list[Child]) -> None:
    for child in children:
        child.stop()
        child.start()
    try:
        install_schedules()
    except db.Error as error:
        logger.warning("Could not queue interrupted jobs again: %s", first_line(error))
    finally:
        db.connections.close_all()
