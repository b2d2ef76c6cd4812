from typing import Any

from django.core.management.base import CommandParser

from kb.access import Actor
from kb.actions.spaces import set_language
from kb.jobs.running import run_now
from kb.management.base import OperatorCommand, existing_space
from kb.search.rebuilding import REINDEX_JOB


class Command(OperatorCommand):
    help = "Bring a space's search index up to date, perhaps in another language."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--space", required=True, help="the space's name")
        parser.add_argument("--language", help="stem its words in this one, such as german")
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        space = existing_space(actor, options["space"])
        if options["language"]:
            set_language(actor=actor, space=space, language=options["language"])
        job = run_now(kind=REINDEX_JOB.name, space=space, listener=self.show_progress)
        return {**job.result, "language": space.language}

    def describe(self, result: dict[str, Any]) -> str:
        return "Pages indexed: {pages:,}. Evidence: {evidence:,}. Language: {language}.".format(
            **result
        )
