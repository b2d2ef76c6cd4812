"""The mail server, where there is one."""

from dataclasses import dataclass
from urllib.parse import unquote

from config.environment import setting, split_url
from config.errors import StartupError
from config.public_address import public_hosts

_DEFAULT_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


@dataclass(frozen=True)
class MailServer:
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = ""
    starts_tls: bool = False
    is_tls: bool = False
    sender: str = ""


def mail_server() -> MailServer:
    """Its host is empty on a site that sends no mail."""
    if not (text := setting("LOREWELL_SMTP_URL")):
        return MailServer()
    url = split_url(text)
    if not url or url.scheme not in _DEFAULT_PORTS or url.path.strip("/") or url.query:
        # Without the value, which holds a password.
        raise StartupError(
            "LOREWELL_SMTP_URL must look like smtp://USER:PASSWORD@HOST:587, with special "
            "characters percent-encoded. smtps:// and smtp+plain:// also work."
        )
    if not (hosts := public_hosts()):
        raise StartupError("LOREWELL_SMTP_URL needs LOREWELL_URL, for the links in its messages.")
    return MailServer(
        host=url.hostname or "",
        port=url.port or _DEFAULT_PORTS[url.scheme],
        user=unquote(url.username or ""),
        password=unquote(url.password or ""),
        starts_tls=url.scheme == "smtp",
        is_tls=url.scheme == "smtps",
        sender=setting("LOREWELL_MAIL_FROM") or f"Lorewell <lorewell@{hosts[0]}>",
    )
