from __future__ import annotations

import argparse
import getpass
import os
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from lorewell_client import checkouts, store
from lorewell_client.errors import ClientError, Refused
from lorewell_client.files import PRIVATE_FOLDER
from lorewell_client.repository import remote_names
from lorewell_client.server import Connection, identify, server_address
from lorewell_client.settings.agents import AGENTS, installed_agents
from lorewell_client.settings.merging import Outcome
from lorewell_client.store import Checkout
from lorewell_client.transcripts import choices


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "address",
        nargs="?",
        help="the server's. Leave it out to use the tokens that this machine already has",
    )
    parser.add_argument(
        "--token", help="an agent's. Otherwise it is LOREWELL_TOKEN, or is asked for"
    )
    parser.add_argument(
        "--space", help="the space that is meant, whose token this machine may already have"
    )
    parser.add_argument(
        "--agent",
        action="append",
        choices=[*AGENTS, "all"],
        type=str.lower,
        help="may be repeated. The default is those on this machine, or all if none is found",
    )


def run(options: argparse.Namespace) -> int:
    root, current = checkouts.here()
    if root == Path.home().resolve():
        raise ClientError(
            "That would connect your whole home folder. Run it in a project's repository."
        )
    remotes = remote_names(root)
    chosen = _choose(options, current, remotes)
    # By slug alone, so that connecting to a server's new address replaces the old one.
    connections = list({c.space: c for c in [*current.connections, *chosen]}.values())
    agents = _agents(options.agent or [], root, current)
    outcome = checkouts.change(root, Checkout(remotes, connections, agents))
    for connection in chosen:
        _list_repository(connection, remotes)
    for old in current.connections:
        if not any((old.server, old.space) == (new.server, new.space) for new in connections):
            print(f"This replaces {old.space} at {old.server}.")
    _report(root, Checkout(remotes, connections, agents), outcome)
    return 1 if outcome.problems else 0


def _choose(options: argparse.Namespace, current: Checkout, remotes: list[str]) -> list[Connection]:
    server = server_address(options.address) if options.address else None
    if options.token is not None and not server:
        raise ClientError("Give the server's address with --token: connect ADDRESS --token TOKEN.")
    if server and (token := options.token or os.environ.get("LOREWELL_TOKEN")):
        return [_checked(server, token, options.space)]
    known = _known(server, options.space, current, remotes)
    if server and (not known or (current.connections and not options.space)):
        # Naming a server again is how a second space is added, and how a token is renewed.
        token = _ask_for_token(server, remotes, is_optional=bool(known))
        return [_checked(server, token, options.space)] if token else known
    if not known:
        raise ClientError(
            "No token on this machine works for this repository. Run `lorewell-agent connect "
            "ADDRESS`, with the address of your Lorewell."
        )
    return known


def _known(
    server: str | None, space: str | None, current: Checkout, remotes: list[str]
) -> list[Connection]:
    """Stored tokens that work, and whose space is named, in use here, or lists this repository."""
    stored = [c for entry in store.load().values() for c in entry.connections]
    known = []
    for connection in dict.fromkeys([*current.connections, *stored]):
        if server not in (None, connection.server) or space not in (None, connection.space):
            continue
        try:
            # Compared here, so that a server never hears of repositories that are not its own.
            listed = identify(connection.server, connection.token)[1]["repositories"]
        except ClientError as error:
            if connection in current.connections and not (server and isinstance(error, Refused)):
                raise
            continue
        if space or connection in current.connections or any(name in listed for name in remotes):
            known.append(connection)
    return known


def _ask_for_token(server: str, remotes: list[str], *, is_optional: bool) -> str:
    page = f"{server}/connect" + (
        f"?{urlencode({'remote': remotes[0]}, safe='/')}" if remotes else ""
    )
    token = ""
    if sys.stdin and sys.stdin.isatty():
        print(f"Get a token at {page}", file=sys.stderr)
        keeping = ", or Enter to keep what is connected" if is_optional else ""
        with suppress(EOFError):
            token = getpass.getpass(f"Token (it will not show{keeping}): ")
    elif sys.stdin:
        token = sys.stdin.readline(1000)
    if not token.strip() and not is_optional:
        raise ClientError(f"A token is needed. Get one at {page} and pass it with --token.")
    return token.strip()


def _checked(server: str, token: str, space: str | None) -> Connection:
    connection, about = identify(server, token.strip("\ufeff \t\r\n"))
    if about.get("is_agent") is not True:
        raise ClientError(
            "That is a person's token, and an agent must not hold one. "
            f"Get an agent's at {server}/connect"
        )
    if space not in (None, connection.space):
        raise ClientError(f"That token is for the space {connection.space}, not {space}.")
    return connection


def _agents(named: list[str], root: Path, current: Checkout) -> list[str]:
    """Those set up in this folder stay. Another clone's are only a default."""
    kept = current.agents if root in store.load() else []
    chosen = {*kept, *(named or current.agents or installed_agents() or ["all"])}
    return [name for name in AGENTS if chosen & {name, "all"}]


def _list_repository(connection: Connection, remotes: list[str]) -> None:
    """Only a convenience for teammates, and a reader's token may not."""
    if remotes:
        with suppress(ClientError):
            connection.call("POST", "/spaces/{space}/repositories", {"remote": remotes[0]})


def _report(root: Path, checkout: Checkout, outcome: Outcome) -> None:
    for connection in checkout.connections:
        print(f"Connected {root} to {connection.space} at {connection.server}.")
    for url in map(urlsplit, dict.fromkeys(c.server for c in checkout.connections)):
        if url.scheme == "http" and url.hostname not in ("localhost", "127.0.0.1", "::1"):
            print(f"{url.netloc} is reached by plain http, so the network can read the token.")
    print(choices.describe(root, checkout))
    if not checkout.remotes:
        print("It has no git remote, so other clones must be connected by themselves.")
    if outcome.changed:
        print(f"\nThe token is kept in {PRIVATE_FOLDER}. These files changed, and hold no secret:")
        print(*(f"  {name}" for name in outcome.changed), sep="\n")
        print("\nNext:")
        print(*(f"  {AGENTS[a].label}: {AGENTS[a].next_step}." for a in checkout.agents), sep="\n")
    elif not outcome.problems:
        print("The agents' settings were already in place.")
    for problem in outcome.problems:
        advice = "so it was left alone. Fix it, then run `lorewell-agent connect`."
        print(f"lorewell-agent: {problem}, {advice}", file=sys.stderr)
