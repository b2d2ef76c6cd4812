from typing import Any

from django.core.management.base import CommandParser

from kb.access import Actor
from kb.contracts.definitions import contract_for
from kb.management.base import OperatorCommand, existing_space
from kb.search.query import MOST_RESULTS, search


class Command(OperatorCommand):
    help = "Search a space."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query", metavar="QUERY", nargs="+", help="words or a question")
        parser.add_argument("--space", required=True, help="the space to search")
        parser.add_argument(
            "--limit", type=int, default=10, help=f"how many results, up to {MOST_RESULTS}"
        )
        parser.add_argument("--kind", help="only pages of this kind, such as decision")
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        space = existing_space(actor, options["space"])
        kind = contract_for(space.pk, options["kind"]).kind if options["kind"] else None
        hits = search(
            actor=actor,
            space=space,
            query=" ".join(options["query"]),
            limit=options["limit"],
            kind=kind,
        )
        return {"results": [hit.as_json() for hit in hits]}

    def describe(self, result: dict[str, Any]) -> str:
        return "\n\n".join(map(_describe_hit, result["results"])) or "Nothing matches."


def _describe_hit(hit: dict[str, Any]) -> str:
    lines = [f"{hit['title']} ({hit['kind']}, {hit['status']})", hit["snippet"], hit["url"]]
    return "\n  ".join(filter(None, lines))
