"""The address that the site listens on, and the names by which it is reached."""

import errno
import ipaddress
import os
import socket

import psutil

from config.errors import StartupError


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=_family(host), backlog=2048)
    except (OSError, UnicodeError, TypeError) as error:
        raise StartupError(_explain(error, host, port)) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_host(host: str) -> str:
    """An address at which this machine reaches a server that listens on `host`."""
    if not _is_wildcard(host):
        return host
    return "::1" if _family(host) == socket.AF_INET6 else "127.0.0.1"


def site_url(host: str, port: int) -> str:
    return f"http://{_bracketed(local_host(host))}:{port}"


def allowed_hosts(host: str) -> str:
    """LOREWELL_ALLOWED_HOSTS, with the names that choosing `host` implies."""
    names = _own_names() if _is_wildcard(host) else [host]
    return " ".join([os.environ.get("LOREWELL_ALLOWED_HOSTS", ""), *map(_bracketed, names)]).strip()


def _own_names() -> list[str]:
    addresses = [
        address.address.partition("%")[0]
        for interface in psutil.net_if_addrs().values()
        for address in interface
        if address.family in (socket.AF_INET, socket.AF_INET6)
    ]
    return [socket.gethostname(), *addresses]


def _is_wildcard(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return False


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _explain(error: Exception, host: str, port: int) -> str:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        return (
            f"Port {port} is already in use. Stop what is using it, "
            "or choose another with --port N (or make run PORT=N)."
        )
    if number == errno.EACCES:
        return f"You may not listen on port {port}. Choose one above 1023 with --port N."
    return f'Cannot listen on "{host}". Give --host one of this machine\'s addresses.'
