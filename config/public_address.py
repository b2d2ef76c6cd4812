"""How the site is reached from outside: its address, and the proxies in front of it."""

import ipaddress
from urllib.parse import SplitResult

from config.environment import listed, setting, split_url
from config.errors import StartupError

_DEFAULT_PORTS = {"http": 80, "https": 443}


def public_url() -> str:
    """Spelt as a browser spells an origin, since the CSRF check compares the two."""
    if not (text := setting("LOREWELL_URL")):
        return ""
    url = split_url(text)
    if not (url and url.scheme in _DEFAULT_PORTS and text.isascii()) or (
        url.path.strip("/") or url.query or url.fragment or "@" in url.netloc
    ):
        raise StartupError(
            "LOREWELL_URL must be an address with no path, such as https://wiki.example.com."
        )
    port = "" if url.port in (None, _DEFAULT_PORTS[url.scheme]) else f":{url.port}"
    return f"{url.scheme}://{_host(url)}{port}"


def public_hosts() -> list[str]:
    url = split_url(public_url())
    return [_host(url)] if url else []


def trusted_proxies() -> list[str]:
    """Those whose X-Forwarded-For is believed. Rate limits count by the address that it gives."""
    proxies = listed("LOREWELL_TRUSTED_PROXIES")
    for proxy in proxies:
        try:
            ipaddress.ip_network(proxy)
        except ValueError:
            raise StartupError(
                f"LOREWELL_TRUSTED_PROXIES has {proxy!r}, which is not an IP address or a network "
                "such as 10.0.0.0/8."
            ) from None
    return ["127.0.0.1", "::1", *proxies]


def _host(url: SplitResult) -> str:
    host = url.hostname or ""
    return f"[{host}]" if ":" in host else host
