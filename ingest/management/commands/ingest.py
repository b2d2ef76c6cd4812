from contextlib import nullcontext, suppress
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from ingest.jobs import import_now
from ingest.origins import Origin, open_origin
from ingest.readers import is_readable
from kb.access import Actor, get_space
from kb.actions.approval import awaiting_approval
from kb.actions.spaces import SpaceExists, create_space
from kb.errors import InvalidInput
from kb.management.base import OperatorCommand
from kb.models import Space

_MOST_LISTED = 20


class Command(OperatorCommand):
    help = "Import a folder, zip or git repository of Markdown into a space."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", help="a folder, zip, Markdown file, or git path or URL")
        parser.add_argument("--space", required=True, help="created if there is none")
        parser.add_argument("--dry-run", action="store_true", help="report, and store nothing")
        parser.add_argument(
            "--approve", action="store_true", help="approve its rules and accepted decisions"
        )
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        dry_run = options["dry_run"]
        with (
            open_origin(options["source"]) as origin,
            transaction.atomic() if dry_run else nullcontext(),
        ):
            _refuse_if_nothing_to_read(origin)
            space = _space_called(actor, options["space"])
            run = import_now(
                actor=actor,
                space=space,
                origin=origin,
                approve=options["approve"],
                dry_run=dry_run,
                listener=self.show_progress,
            )
            waiting = awaiting_approval(actor, space).filter(source=run.source).count()
            if dry_run:
                transaction.set_rollback(True)
        return {
            **run.report,
            "space": space.slug,
            "awaiting_approval": waiting,
            "needs_second_person": space.needs_second_person,
            "changeset": None if dry_run else run.job.changeset_id,
        }

    def describe(self, result: dict[str, Any]) -> str:
        lines = [
            "Pages: {pages:,} ({created:,} new, {updated:,} updated, {unchanged:,} unchanged) "
            "in the space {space}.".format(**result),
            "Links: {resolved:,} resolved, {broken_in_source:,} broken in the source, "
            "{lost:,} lost.".format(**result["links"]),
            *_listed("Skipped", [f"{s['path']}: {s['reason']}" for s in result["skipped"]]),
            *_listed("Secrets were scrubbed from", [file["path"] for file in result["scrubbed"]]),
            *_listed("Edited on both sides, so sent to review", _titles(result["conflicts"])),
            *_listed("No longer in the source", _titles(result["removed_at_source"])),
            *_listed("Rejected before, so not offered again", _titles(result["rejected_before"])),
        ]
        if result["approved"]:
            lines.append(f"Rules and decisions approved: {result['approved']:,}.")
        if result["awaiting_approval"]:
            how = (
                "This space needs a second person, so only a maintainer in the browser can approve."
                if result["needs_second_person"]
                else "Approve them under Review in the browser, or run this again with --approve."
            )
            waiting = result["awaiting_approval"]
            lines.append(f"Rules and decisions awaiting approval: {waiting:,}. {how}")
        if result["changeset"] is None:
            lines.append("This was a dry run: nothing was stored.")
        elif result["created"] or result["updated"] or result["approved"]:
            lines.append(f"To undo: lorewell undo {result['changeset']}")
        return "\n".join(lines)


def _refuse_if_nothing_to_read(origin: Origin) -> None:
    # Before the space is created, so that a wrong path leaves no empty space behind.
    if not any(map(is_readable, origin.paths)):
        raise InvalidInput(f"There are no Markdown files in {origin.name}.")


def _space_called(actor: Actor, name: str) -> Space:
    with suppress(SpaceExists):
        return create_space(actor=actor, name=name)
    return get_space(actor, name)


def _titles(pages: list[dict[str, str]]) -> list[str]:
    return [page["title"] for page in pages]


def _listed(heading: str, items: list[str]) -> list[str]:
    more = [f"and {len(items) - _MOST_LISTED:,} more"] if items[_MOST_LISTED:] else []
    lines = [f"  {item}" for item in items[:_MOST_LISTED] + more]
    return [f"{heading}:", *lines] if items else []
