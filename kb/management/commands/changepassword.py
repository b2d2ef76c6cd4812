"""Takes the place of Django's command, which would write a password past the actions."""

from typing import Any

from django.core.management.base import CommandParser

from kb.access import Actor
from kb.actions.accounts import clean_email
from kb.actions.people import people_for
from kb.errors import NotFound
from kb.management.base import OperatorCommand
from kb.management.password_links import describe_link, link_for


class Command(OperatorCommand):
    help = "Print a one-time link that sets an account's password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", help="the account's address")
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        email = clean_email(options["email"])
        if user := people_for(actor).filter(email=email).first():
            return link_for(actor, user)
        raise NotFound(f"No account has the address {email}. `lorewell createsuperuser` makes one.")

    def describe(self, result: dict[str, Any]) -> str:
        return f"The account is {result['email']}.\n{describe_link(result)}"
