from collections.abc import Iterator
from functools import partial
from typing import Any

from django.core.management.base import CommandParser

from kb.access import Actor
from kb.doctor.examining import Remit
from kb.doctor.jobs import examine
from kb.jobs.running import run_now
from kb.management.base import OperatorCommand
from kb.texts import counted


class Command(OperatorCommand):
    help = "Check files, hashes, links, citations, indexes and jobs. Exits with 1 on a problem."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--repair", "--fix", action="store_true", help="rebuild what is derived and found wrong"
        )
        parser.add_argument(
            "--delete-strays", action="store_true", help="delete stored files that no row names"
        )
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        job = run_now(
            kind="doctor",
            space=None,
            requested_by=actor.user,
            listener=self.show_progress_to_a_person,
            work=partial(examine, Remit(options["repair"], options["delete_strays"])),
        )
        return dict(job.result)

    def describe(self, result: dict[str, Any]) -> str:
        lines = [line for check in result["checks"] for line in _lines_of(check)]
        return "\n".join([*lines, "No problems."] if result["ok"] else lines)

    def failure_in(self, result: dict[str, Any]) -> str | None:
        if result["ok"]:
            return None
        advice = [f"Found {counted(result['problems'], 'problem')}."]
        if result["repairable"]:
            advice.append(f"--repair puts {result['repairable']:,} right.")
        if result["strays"]:
            advice.append(f"--delete-strays deletes {counted(result['strays'], 'file')}.")
        return " ".join(advice)


def _lines_of(check: dict[str, Any]) -> Iterator[str]:
    state = counted(check["problems"], "problem") if check["problems"] else "ok"
    if check["repaired"]:
        state += f", {check['repaired']:,} repaired"
    examined = f" ({check['examined']:,} checked)" if check["examined"] else ""
    yield f"{check['name']:<10} {state}{examined}"
    for finding in check["findings"]:
        subject = f"{finding['subject']}: " if finding["subject"] else ""
        yield f"  {subject}{finding['text']}{' Repaired.' if finding['is_repaired'] else ''}"
    if unlisted := check["problems"] + check["repaired"] - len(check["findings"]):
        yield f"  and {unlisted:,} more"
