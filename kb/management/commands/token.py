from typing import Any

from django.core.management.base import CommandParser

from kb.access import Actor
from kb.actions.tokens import issue_token
from kb.management.base import OperatorCommand, existing_space
from kb.models import Role


class Command(OperatorCommand):
    help = "Print a bearer token for the API: the operator's own, or an agent's."

    def add_arguments(self, parser: CommandParser) -> None:
        roles = [role.name.lower() for role in Role]
        parser.add_argument("--space", required=True)
        parser.add_argument("--role", required=True, type=str.lower, choices=roles)
        parser.add_argument(
            "--agent", action="store_true", help="for an agent, which proposes and never approves"
        )
        parser.add_argument("--name", default="", help="a label to know it by")
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        space = existing_space(actor, options["space"])
        role, is_agent = options["role"], options["agent"]
        secret = issue_token(
            actor=actor,
            space=space,
            role=Role[role.upper()],
            is_agent=is_agent,
            name=options["name"],
        )
        return {"token": secret, "space": space.slug, "role": role, "agent": is_agent}

    def describe(self, result: dict[str, Any]) -> str:
        return str(result["token"])
