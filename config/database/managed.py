"""Shares one server between processes: the first to come starts it, the last to leave stops it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from config.database.layout import Layout
from config.database.server import Server
from config.home import make_home, unusable_home
from config.locks import exclusive_lock, is_locked, shared_lock
from config.processes import uninterrupted


@contextmanager
def managed_server() -> Iterator[Server]:
    _forget_libpq_variables()
    with ExitStack() as stack:
        try:
            server = Server(Layout(make_home()))
            server.layout.folder.mkdir(mode=0o700, exist_ok=True)
            with exclusive_lock(server.layout.control_lock):
                stack.callback(_stop_if_unused, server)
                stack.enter_context(shared_lock(server.layout.users_lock))
                server.ensure_running()
        except OSError as error:
            raise unusable_home(error) from error
        yield server


def revive(server: Server) -> None:
    with exclusive_lock(server.layout.control_lock):
        server.ensure_running()


def _stop_if_unused(server: Server) -> None:
    layout = server.layout
    # If the home was deleted meanwhile, PostgreSQL notices and stops by itself.
    with uninterrupted(), suppress(FileNotFoundError), exclusive_lock(layout.control_lock):
        if not is_locked(layout.users_lock):
            server.stop()


def _forget_libpq_variables() -> None:
    """PGHOSTADDR, PGOPTIONS and their kin describe some other server of the caller's."""
    for name in [name for name in os.environ if name.startswith("PG")]:
        del os.environ[name]
