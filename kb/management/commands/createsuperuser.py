"""Takes the place of Django's command, which would write an account past the actions."""

import sys
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import transaction

from kb.access import Actor
from kb.actions.people import ensure_admin
from kb.management.base import OperatorCommand
from kb.management.password_links import describe_link, link_for


class Command(OperatorCommand):
    help = (
        "Make a site admin, and print a one-time link that sets their password. "
        "An account that exists is switched on and made an admin."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--email", help="the account's address; asked for in a terminal")
        parser.add_argument("--name", default="", help="for a new account")
        parser.add_argument("--noinput", "--no-input", action="store_true", help="never ask")
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        email = options["email"] or self._ask_for_email(options)
        with transaction.atomic():
            admin = ensure_admin(actor=actor, email=email, name=options["name"])
            outcome = {"created": admin.is_new, "access_ended": admin.lost_access}
            return link_for(actor, admin.user) | outcome

    def describe(self, result: dict[str, Any]) -> str:
        state = "a new site admin" if result["created"] else "an active site admin"
        lines = [f"{result['email']} is {state}."]
        if result["access_ended"]:
            lines.append("Its address was unconfirmed, so its password and tokens no longer work.")
        return "\n".join([*lines, describe_link(result)])

    def _ask_for_email(self, options: dict[str, Any]) -> str:
        if options["noinput"] or options["json"] or not sys.stdin.isatty():
            raise CommandError("Give the admin's address with --email.", returncode=2)
        self.stderr.write("E-mail address: ", str, ending="")
        self.stderr.flush()
        return sys.stdin.readline()
