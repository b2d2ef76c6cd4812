"""The web process. Under `serve`, its argument is the descriptor of a listening socket."""

import socket
import sys
import threading
import time
from typing import Any

import uvicorn
from django.db import connection
from psycopg_pool import ConnectionPool

from config.processes import loading_for_good
from config.public_address import trusted_proxies
from config.serving.lifeline import end_with_parent

_SECONDS_BETWEEN_CHECKS = 2
# Longer than a proxy's minute. A request sent just as we closed would fail, and not be retried.
_SECONDS_KEPT_IDLE = 75


def answer_requests(listener: socket.socket, *, stop_seconds: int) -> None:
    """On SIGTERM it takes no more, and those under way have `stop_seconds` to finish."""
    config = uvicorn.Config(
        "config.asgi:application",
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=trusted_proxies(),
        timeout_keep_alive=_SECONDS_KEPT_IDLE,
        timeout_graceful_shutdown=stop_seconds,
    )
    with loading_for_good():
        config.load()
    threading.Thread(target=_tend_pool, daemon=True).start()
    uvicorn.Server(config).run(sockets=[listener])


def drop_dead_connections(pool: ConnectionPool[Any]) -> None:
    """After a restart of the database, a request would wait longer for each one that it met."""
    if not pool.closed:
        pool.check()


def _tend_pool() -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN_CHECKS)
        drop_dead_connections(connection.pool)  # type: ignore[attr-defined]


def main() -> None:
    end_with_parent()
    listener = socket.socket(fileno=int(sys.argv[1]))
    listener.set_inheritable(False)
    answer_requests(listener, stop_seconds=2)


if __name__ == "__main__":
    main()
