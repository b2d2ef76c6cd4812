from typing import Any

from django.core.management.base import CommandParser

from kb.access import Actor
from kb.management.base import OperatorCommand, existing_space
from kb.models import Via
from kb.recall.items import Depth
from kb.recall.recalling import DEFAULT_BUDGET, recall


class Command(OperatorCommand):
    help = "Print what a space knows about a question, within a token budget."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("question", metavar="QUESTION", nargs="+", help="a question or a task")
        parser.add_argument("--space", required=True, help="the space to recall from")
        parser.add_argument(
            "--budget", type=int, default=DEFAULT_BUDGET, help="in tokens (default: %(default)s)"
        )
        parser.add_argument(
            "--depth",
            choices=[depth.value for depth in Depth],
            default=Depth.PASSAGES.value,
            help="how much of each page to give (default: %(default)s)",
        )
        parser.add_argument(
            "--select", action="store_true", help="let the language model choose the pages"
        )
        parser.add_argument(
            "--agent", action="store_true", help="read approved revisions, as an agent does"
        )
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        pack = recall(
            actor=Actor(actor.user, Via.AGENT) if options["agent"] else actor,
            space=existing_space(actor, options["space"]),
            question=" ".join(options["question"]),
            budget=options["budget"],
            depth=Depth(options["depth"]),
            model_selected=options["select"],
        )
        # Standard output is the pack and nothing else, so that it can be piped into a prompt.
        if pack.notice:
            self.stderr.write(f"{pack.notice} The pages are in search’s order.", str)
        if not pack.items and not options["json"]:
            reason = "Nothing fits the budget." if pack.omitted else "Nothing seems relevant."
            self.stderr.write(reason, str)
        return pack.as_json()

    def describe(self, result: dict[str, Any]) -> str:
        return str(result["text"])
