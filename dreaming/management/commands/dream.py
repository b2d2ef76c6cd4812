from typing import Any

from django.core.management.base import CommandParser

from dreaming.jobs import dream_now
from dreaming.records import records_of
from dreaming.reports.reading import Report, reports_of
from kb.access import Actor
from kb.addresses import public_link
from kb.embeddings.filling import embed_now
from kb.management.base import OperatorCommand, existing_space
from kb.models import Job, Space


class Command(OperatorCommand):
    help = (
        "Do all of a space's dreaming that is due, and its vectors, without waiting for the night."
    )

    report: Report

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--space", required=True, help="the space's name")
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        space = existing_space(actor, options["space"])
        # First, so that the dream can compare pages by meaning, and again for what it writes.
        problem = embed_now(space.pk, self.show_progress)
        job = self._dream(actor, space)
        [self.report] = reports_of(actor, [job])
        dreams = space.changesets.filter(kind="dream").order_by("created_at")
        last = dreams.values_list("pk", flat=True).last()
        if problem := problem or embed_now(space.pk, self.show_progress):
            self.stderr.write(f"{problem} Search is by keyword meanwhile.", str)
        return {
            "changeset": job.changeset_id,
            "changes": job.result.get("changes", 0),
            "proposals": job.result.get("proposals", 0),
            "last_changeset": last,
            "dream": job.pk,
            "state": job.state,
            "groups": {one.group.name: one.count for one in self.report.found},
            "passes": [one.as_json() for one in self.report.passes],
        }

    def describe(self, result: dict[str, Any]) -> str:
        report = self.report
        if not (report.found or report.did or report.left or report.failures):
            # A running server's worker dreams after each import, so it may have come first.
            last = result["last_changeset"]
            return f"Nothing new since the dream {last}." if last else "Nothing new to write."
        lines = [f"{report.headline}."]
        for one in report.passes:
            if not one.is_idle:
                failed = [f"failed with {one.record.error}"] if one.record.error else []
                lines.append(f"  {one.label}: {', '.join([*one.did, *failed, one.time])}")
        if report.left:
            lines.append(f"Left for the next dream: {', '.join(report.left)}.")
        lines += [f"Cost: {report.cost_in_words}.", f"The report: {public_link(report.url)}"]
        if result["changeset"]:
            lines.append(f"To take it back: lorewell undo {result['changeset']}")
        return "\n".join(lines)

    def failure_in(self, result: dict[str, Any]) -> str | None:
        failed = ", ".join(f"{label} ({error})" for label, error in self.report.failures)
        return f"The dream failed in: {failed}. What it finished is kept." if failed else None

    def _dream(self, actor: Actor, space: Space) -> Job:
        """One whose pass failed still has a report."""
        started: list[Job] = []
        try:
            dream_now(
                actor=actor, space=space, listener=self.show_progress, on_start=started.append
            )
        except Exception:
            if not any(map(_has_failed_pass, started)):
                raise
        return started[0]


def _has_failed_pass(job: Job) -> bool:
    return job.state == Job.State.FAILED and any(record.error for record in records_of(job))
