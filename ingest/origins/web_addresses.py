"""A web address, parsed once and written out again, so that all who read it find the same host."""

import ipaddress
import re
from dataclasses import dataclass, field, replace
from urllib.parse import quote, urljoin, urlsplit

from ingest.origins.reach import HOST_NAME
from kb.errors import InvalidInput

LONGEST_ADDRESS = 2000
_PORTS = {"http": 80, "https": 443}
_KEPT_AS_WRITTEN = "%/:=&?~+!$,;'@()*"
_SECRET_PARAMETER = re.compile(r"[^=]*(token|key|secret|sig|pass|auth|credential)[^=]*=", re.I)


@dataclass(frozen=True)
class WebAddress:
    scheme: str
    host: str
    port: int
    path: str
    query: str = field(repr=False)
    # "user:password", percent-encoded.
    credentials: str = field(repr=False)

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def target(self) -> str:
        return f"{self.path}?{self.query}" if self.query else self.path

    @property
    def with_credentials(self) -> str:
        user = f"{self.credentials}@" if self.credentials else ""
        return f"{self.scheme}://{user}{self.authority}{self.target}"

    def __str__(self) -> str:
        """Fit to store and to show."""
        kept = [part for part in self.query.split("&") if not _SECRET_PARAMETER.match(part)]
        return replace(self, credentials="", query="&".join(kept)).with_credentials

    def redirected(self, location: str) -> "WebAddress":
        """Credentials stay with the site that they were given for."""
        try:
            following = parse_address(urljoin(str(self), location))
        except (InvalidInput, ValueError):
            raise InvalidInput(f"{self} redirects to something that is no web address.") from None
        is_same_site = (following.scheme, following.authority) == (self.scheme, self.authority)
        return replace(following, credentials=self.credentials if is_same_site else "")


def is_web_address(location: str) -> bool:
    return location.strip().lower().startswith(("http://", "https://"))


def parse_address(url: str) -> WebAddress:
    if len(url) > LONGEST_ADDRESS:
        raise InvalidInput(f"The address has more than {LONGEST_ADDRESS:,} characters.")
    try:
        parts = urlsplit(url.strip())
        usual_port = _PORTS[parts.scheme]
        return WebAddress(
            scheme=parts.scheme,
            host=_host(parts.hostname or ""),
            port=parts.port or usual_port,
            path=quote(parts.path or "/", _KEPT_AS_WRITTEN),
            query=quote(parts.query, _KEPT_AS_WRITTEN),
            credentials=quote(parts.netloc.rpartition("@")[0], "%:"),
        )
    except (KeyError, ValueError):
        # The address is not repeated, as it may hold a password.
        raise InvalidInput("That is not a valid http:// or https:// address.") from None


def _host(written: str) -> str:
    if ":" in written and "%" not in written:
        return str(ipaddress.IPv6Address(written))
    name = written.rstrip(".").encode("idna").decode().lower()
    if not HOST_NAME.fullmatch(name):
        raise ValueError
    # 2130706433 and 0x7f.1 are addresses to some programs and names to others.
    if re.fullmatch(r"\d+|0x[0-9a-f]*", name.rpartition(".")[2]):
        return str(ipaddress.IPv4Address(name))
    return name
