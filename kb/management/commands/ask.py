from typing import Any

from django.core.management.base import CommandParser

from kb.access import Actor
from kb.management.base import OperatorCommand, existing_space
from kb.recall.answering import ask


class Command(OperatorCommand):
    help = "Answer a question from a space, with citations."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("question", metavar="QUESTION", nargs="+", help="what to ask")
        parser.add_argument("--space", required=True, help="the space to answer from")
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        space = existing_space(actor, options["space"])
        return ask(actor=actor, space=space, question=" ".join(options["question"])).as_json()

    def describe(self, result: dict[str, Any]) -> str:
        if not result["sources"]:
            return str(result["notice"])
        opening = result["answer"] or f"{result['notice']} These passages bear on the question."
        sources = (_source(result, number) for number in range(1, len(result["sources"]) + 1))
        dropped = len(result["dropped"])
        closing = f"Sentences dropped by the checks: {dropped}." if dropped else ""
        return "\n\n".join(filter(None, [opening, *sources, closing]))


def _source(result: dict[str, Any], number: int) -> str:
    """What the answer quotes from it, or its best passage where there is no answer."""
    source = result["sources"][number - 1]
    quotes = [one["quote"] for one in result["sentences"] if one["source"] == number]
    shown = dict.fromkeys(quotes) if result["sentences"] else [source["passages"][0]["text"]]
    marks = ", ".join([source["kind"], *source["labels"]])
    lines = [f"    > {line}" for text in shown for line in text.splitlines()]
    heading = f"[{number}] {source['title']} ({marks}) {source['url']}"
    return "\n".join([heading, *lines]) if lines else ""
