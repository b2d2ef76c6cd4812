from argparse import ArgumentTypeError
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from kb.access import Actor
from kb.actions.exports import export_audit_log
from kb.audit.exporting import MEDIA_TYPES
from kb.audit.filters import GROUPS, EventFilter, recorded_actions
from kb.audit.wording import is_worded
from kb.backup.drafts import written_whole
from kb.errors import InvalidInput, NotFound
from kb.management.base import OperatorCommand, existing_space
from kb.models import User
from kb.texts import counted


class Command(OperatorCommand):
    help = "Export the audit log as CSV or as JSON lines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--out", required=True, metavar="FILE", help="the file to write")
        parser.add_argument(
            "--format", choices=MEDIA_TYPES, help="default: csv for a .csv file, else jsonl"
        )
        parser.add_argument(
            "--action", default="all", help=f"such as token.issued, or one of: {', '.join(GROUPS)}"
        )
        parser.add_argument("--person", metavar="EMAIL", help="done by or to this account")
        parser.add_argument("--space", help="only events in this space")
        parser.add_argument("--since", type=_day, metavar="YYYY-MM-DD", help="the first day, UTC")
        parser.add_argument("--until", type=_day, metavar="YYYY-MM-DD", help="the last day, UTC")
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        path = Path(options["out"]).expanduser().resolve()
        if not path.parent.is_dir() or (path.exists() and not path.is_file()):
            raise InvalidInput(f"Cannot write {path}. Name a file in a folder that exists.")
        file_format = options["format"] or ("csv" if path.suffix.lower() == ".csv" else "jsonl")
        wanted = EventFilter(
            action=_action(options["action"]),
            person=_person(options["person"]) if options["person"] else None,
            space=existing_space(actor, options["space"]) if options["space"] else None,
            since=options["since"],
            until=options["until"],
        )
        with written_whole(path) as file:
            count, chunks = export_audit_log(actor=actor, wanted=wanted, file_format=file_format)
            file.writelines(chunks)
        return {"out": str(path), "format": file_format, "events": count}

    def describe(self, result: dict[str, Any]) -> str:
        return f"Wrote {counted(result['events'], 'event')} to {result['out']}."


def _action(name: str) -> str:
    if name not in GROUPS and not is_worded(name) and name not in recorded_actions():
        raise NotFound(f"There is no action {name[:80]!r}. The groups are: {', '.join(GROUPS)}.")
    return name


def _person(email: str) -> User:
    if user := User.objects.filter(email=email.strip().lower()).first():
        return user
    raise NotFound(f"No account has the address {email[:80]!r}.")


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError("give a date such as 2026-01-31") from None
