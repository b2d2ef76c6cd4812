from typing import Any

from django.core.management.base import CommandParser

from dreaming.jobs import dream_now
from kb.access import Actor
from kb.embeddings.filling import embed_now
from kb.management.base import OperatorCommand, existing_space


class Command(OperatorCommand):
    help = "Bring a space's entity pages and vectors up to date, without waiting for the night."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--space", required=True, help="the space's name")
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        space = existing_space(actor, options["space"])
        job = dream_now(actor=actor, space=space, listener=self.show_progress)
        dreams = space.changesets.filter(kind="dream").order_by("created_at")
        last = dreams.values_list("pk", flat=True).last()
        if problem := embed_now(space.pk, self.show_progress):
            self.stderr.write(f"{problem} Search is by keyword meanwhile.", str)
        return {"changeset": job.changeset_id, **job.result, "last_changeset": last}

    def describe(self, result: dict[str, Any]) -> str:
        if not result["changes"] and not result["proposals"]:
            # A running server's worker dreams after each import, so it may have come first.
            last = result["last_changeset"]
            return f"Nothing new since the dream {last}." if last else "Nothing new to write."
        return (
            f"Pages changed: {result['changes']}. Proposals: {result['proposals']}.\n"
            f"To take it back: lorewell undo {result['changeset']}"
        )
