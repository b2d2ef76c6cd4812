from typing import Any

from django.core.management.base import CommandParser

from kb.access import Actor
from kb.contracts.definitions import contract_for
from kb.management.base import OperatorCommand, existing_space
from kb.search.query import MOST_RESULTS, find


class Command(OperatorCommand):
    help = "Search a space."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query", metavar="QUERY", nargs="+", help="words or a question")
        parser.add_argument("--space", required=True, help="the space to search")
        parser.add_argument(
            "--limit", type=int, default=10, help=f"how many results, up to {MOST_RESULTS}"
        )
        parser.add_argument("--kind", help="only pages of this kind, such as decision")
        parser.add_argument("--evidence", action="store_true", help="source files and threads too")
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        space = existing_space(actor, options["space"])
        kind = contract_for(space.pk, options["kind"]).kind if options["kind"] else None
        results = find(
            actor=actor,
            space=space,
            query=" ".join(options["query"]),
            limit=options["limit"],
            kind=kind,
            with_evidence=options["evidence"],
        )
        return {
            "results": [hit.as_json() for hit in results.hits],
            "corrected": results.corrected,
            "keyword_only": results.keyword_only,
        }

    def describe(self, result: dict[str, Any]) -> str:
        parts = [f"Also searched for “{word}”." for word in result["corrected"].values()]
        parts += [_describe_hit(hit) for hit in result["results"]] or ["Nothing matches."]
        if result["keyword_only"]:
            parts.append(f"Searched by keyword only. {result['keyword_only']}")
        return "\n\n".join(parts)


def _describe_hit(hit: dict[str, Any]) -> str:
    successor = hit["successor"]
    lines = [
        f"{hit['title']} ({hit['kind']}, {hit['status']}, {hit['date']})",
        successor and f"Superseded by {successor['title']}: {successor['url']}",
        hit["snippet"],
        hit["reasons"] and f"Matched: {'; '.join(hit['reasons'])}",
        hit["url"],
    ]
    return "\n  ".join(filter(None, lines))
