"""Which hosts and folders an import may read. The server can reach what its visitors cannot."""

import ipaddress
import os
import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kb.errors import InvalidInput

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

HOST_NAME = re.compile(r"(?=.{1,253}$)[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
# Public by their registration, or in older Pythons, but they lead to a cloud's own services.
_PLATFORM_NETWORKS = [ipaddress.ip_network(n) for n in ("168.63.129.16/32", "192.0.0.0/24")]
_ASK_AN_ADMIN = "A site admin can allow it under Account, Import addresses."


class OutOfReach(InvalidInput):
    pass


@dataclass(frozen=True)
class Reach:
    """Public addresses, and those of `allowed`: host names, networks and absolute folders."""

    allowed: tuple[str, ...] = ()
    # Out of reach even inside an allowed folder.
    closed_folder: Path | None = None
    is_unlimited: bool = False

    def allows(self, host: str, address: str) -> bool:
        parsed = _unwrapped(ipaddress.ip_address(address))
        if self.is_unlimited or is_public(address) or host in self.allowed:
            return True
        return any(_is_in_network(parsed, entry) for entry in self.allowed)

    def addresses_of(self, host: str) -> list[str]:
        """Connect to one of these and never to the name, which may answer differently next time."""
        try:
            addresses = resolve(host)
        except (OSError, UnicodeError):
            raise InvalidInput(f"The host {host} cannot be found.") from None
        if not all(self.allows(host, address) for address in addresses):
            raise OutOfReach(f"{host} is a private address. {_ASK_AN_ADMIN}")
        return addresses

    def checked_path(self, location: str) -> Path:
        """A refusal is the same whether or not anything is there."""
        path = Path(os.path.realpath(location))
        folders = [os.path.realpath(entry) for entry in self.allowed if entry.startswith("/")]
        closed = self.closed_folder and self.closed_folder.resolve()
        is_closed = closed and (path.is_relative_to(closed) or closed.is_relative_to(path))
        if self.is_unlimited or (any(map(path.is_relative_to, folders)) and not is_closed):
            return path
        raise OutOfReach(f"That is a path on the server. {_ASK_AN_ADMIN}")


# For commands: whoever runs one can already read all that the server can.
EVERYWHERE = Reach(is_unlimited=True)


def resolve(host: str) -> list[str]:
    answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


def is_public(address: str) -> bool:
    parsed = _unwrapped(ipaddress.ip_address(address))
    if parsed.version == 6 and parsed not in _GLOBAL_UNICAST:
        return False
    is_platform = any(parsed in network for network in _PLATFORM_NETWORKS)
    return parsed.is_global and not parsed.is_multicast and not is_platform


def allowance(text: str) -> str:
    """An entry of `Reach.allowed`, from what an admin typed."""
    entry = text.strip()
    if entry.startswith("/") and entry.isprintable():
        return os.path.normpath(entry)
    with suppress(ValueError):
        return str(ipaddress.ip_network(entry, strict=False))
    with suppress(UnicodeError):
        if HOST_NAME.fullmatch(name := entry.rstrip(".").encode("idna").decode().lower()):
            return name
    raise InvalidInput(
        "Give a host such as git.example.com, a network such as 10.2.0.0/16, "
        "or a folder such as /srv/wikis."
    )


def _unwrapped(address: Address) -> Address:
    """Several kinds of IPv6 address only carry an IPv4 one, which is where packets end up."""
    if isinstance(address, ipaddress.IPv4Address):
        return address
    if address in _NAT64:
        return ipaddress.IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_in_network(address: Address, entry: str) -> bool:
    try:
        return address in ipaddress.ip_network(entry)
    except ValueError:
        return False
