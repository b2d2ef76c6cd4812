import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from kb.access import Actor, get_visible
from kb.actions.backups import delete_backups
from kb.errors import InvalidInput
from kb.management.base import OperatorCommand, safe_for_terminal
from kb.models import Attachment, Redaction, Source, User
from kb.scrubbing.files import text_encoding
from kb.texts import counted

_LARGEST_FILE = 1_000_000
_PLACES_LISTED = 50


class Command(OperatorCommand):
    help = "Purge a text, a source or someone's contributions from every place, for good."

    def add_arguments(self, parser: CommandParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        # From files, to keep it out of the shell's history and the list of processes.
        what.add_argument("--text-file", metavar="F", help="holds the text; - is standard input")
        what.add_argument("--pattern-file", metavar="F", help="holds a regular expression")
        what.add_argument("--source", metavar="ID", help="all that a source brought")
        what.add_argument("--person", metavar="EMAIL", help="all that someone contributed")
        what.add_argument("--file", metavar="ID", help="every copy of an attachment")
        what.add_argument("--resume", action="store_true", help="finish one that was interrupted")
        parser.add_argument("--reason", default="", help="for the receipt")
        parser.add_argument("--yes", action="store_true", help="do not ask")
        parser.add_argument("--dry-run", action="store_true", help="only show the places")
        parser.add_argument("--despite-holds", action="store_true", help="go past legal holds")
        parser.add_argument("--vacuum", action="store_true", help="rewrite the database's files")
        parser.add_argument(
            "--delete-backups", action="store_true", help="delete the older backups that it keeps"
        )
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        # Imported late, since listing the commands loads this module.
        from kb.redaction import requests, showing

        self._is_dry, cautions = options["dry_run"], []
        if options["resume"]:
            redaction = Redaction.objects.unfinished().order_by("confirmed_at").last()
            if redaction is None or self._is_dry:
                return {"state": "nothing" if redaction is None else redaction.state}
        else:
            reason = "" if self._is_dry else requests.checked_reason(options["reason"])
            wanted = _wanted(options)
            redaction = requests.preview_now(actor=actor, listener=self.show_progress, **wanted)
            preview = _preview_of(redaction)
            is_held = preview["holds"] and not options["despite_holds"]
            if self._is_dry or is_held or not (options["yes"] or self._is_agreed(preview)):
                requests.discard_preview(actor=actor, redaction_id=redaction.pk)
                return preview | {"state": "held" if is_held else "previewed"}
            cautions = preview["cautions"]
            requests.confirm_redaction(
                actor=actor,
                redaction_id=redaction.pk,
                reason=reason,
                despite_holds=options["despite_holds"],
            )
        requests.finish_now(actor=actor, listener=self.show_progress)
        redaction.refresh_from_db()
        if options["delete_backups"]:
            delete_backups(actor=actor, names=showing.older_backups(redaction))
        if options["vacuum"]:
            requests.vacuum_now(actor=actor, listener=self.show_progress)
            redaction.refresh_from_db()
        purged = [counted(*count) for count in showing.counts_purged(redaction)]
        outcome = {"summary": purged, "cautions": cautions}
        return _preview_of(redaction) | showing.receipt_of(redaction) | outcome

    def describe(self, result: dict[str, Any]) -> str:
        if "summary" not in result:
            return "No redaction is waiting." if result["state"] == "nothing" else "One is waiting."
        if "scan" not in result:
            return "\n".join(_preview_lines(result))
        scan = result["scan"]
        where = f"in {counted(scan['remaining'], 'place')}" if scan["remaining"] else "nowhere"
        lines = [
            f"Redaction {result['id']} purged {', '.join(result['summary']) or 'nothing'}.",
            f"The closing scan read {counted(scan['rows'], 'row')} and "
            f"{counted(scan['files'], 'file')}, and found it {where}.",
            *_place_lines(result),
            *result["cautions"],
        ]
        if scan["unread_files"]:
            lines.append(
                f"{counted(scan['unread_files'], 'file')} could not be opened all the way."
            )
        if not result["vacuumed_at"]:
            lines.append("To clear the database's files too, run `lorewell redactions --vacuum`.")
        if result["older_backups"]:
            lines.append(f"The site keeps older backups: {', '.join(result['older_backups'])}.")
        return "\n".join([*lines, "Out of reach:", *(f"  {one}" for one in result["out_of_reach"])])

    def failure_in(self, result: dict[str, Any]) -> str | None:
        failures = {
            "held": "A legal hold covers some of it, so nothing was purged. See --despite-holds.",
            "previewed": "Nothing was purged. To go ahead, add --yes.",
            "incomplete": "The text is still in the places listed, in another spelling.",
        }
        return None if self._is_dry else failures.get(result["state"])

    def _is_agreed(self, preview: dict[str, Any]) -> bool:
        if not sys.stdin.isatty():
            return False
        self.stderr.write(safe_for_terminal("\n".join(_preview_lines(preview))), str)
        self.stderr.write("Purge it for good? [y/N] ", str, ending="")
        return sys.stdin.readline().strip().lower() in ("y", "yes")


def _wanted(options: dict[str, Any]) -> dict[str, Any]:
    if options["text_file"] is not None:
        return {"literals": [_read(options["text_file"])]}
    if options["pattern_file"] is not None:
        return {"pattern": _read(options["pattern_file"]).strip("\r\n")}
    if options["person"] is not None:
        email = options["person"].strip()
        return {"whole": get_visible(User.objects.all(), "account", email__iexact=email)}
    if options["source"] is not None:
        return {"whole": get_visible(Source.objects.all(), "source", pk=options["source"].strip())}
    return {"whole": get_visible(Attachment.objects.all(), "file", pk=options["file"].strip())}


def _read(name: str) -> str:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            content = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        # Without the name, which may be the text itself, given by mistake.
        raise InvalidInput(f"The file cannot be read: {error.strerror}.") from None
    if len(content) > _LARGEST_FILE:
        raise InvalidInput(f"The file has more than {_LARGEST_FILE:,} bytes, the limit.")
    if (encoding := text_encoding(content)) is None:
        raise InvalidInput("The file holds binary data, not text.")
    text = content.decode("cp1252" if encoding == "latin-1" else encoding, "replace")
    if not text.strip("\ufeff \t\r\n"):
        raise InvalidInput("The file is empty.")
    return text.removeprefix("\ufeff")


def _preview_of(redaction: Redaction) -> dict[str, Any]:
    """Without the text, as a command's output is often logged."""
    from kb.redaction.finder import finder_for
    from kb.redaction.markers import redacted
    from kb.redaction.places import holds_in_the_way
    from kb.redaction.showing import cautions, counts_of_places, places_in_order, show_places

    finder = finder_for([redaction])
    shown = show_places(places_in_order(redaction), finder, with_text=False)
    return {
        "summary": [counted(*count) for count in counts_of_places(redaction)],
        "places": [
            {"what": one.what, "name": one.name, "space": one.space, "url": one.url}
            for one in shown
        ],
        "cautions": cautions(redaction, finder),
        "holds": [
            redacted(f"{hold.subject_name}: {hold.reason}", finder)
            for hold in holds_in_the_way(redaction)
        ],
    }


def _preview_lines(preview: dict[str, Any]) -> list[str]:
    found = f"It is in {', '.join(preview['summary'])}." if preview["places"] else "It is nowhere."
    holds = (f"Legal hold on {one}" for one in preview["holds"])
    return [found, *_place_lines(preview), *preview["cautions"], *holds]


def _place_lines(result: dict[str, Any]) -> list[str]:
    places = result["places"]
    lines = ["  " + " · ".join(filter(None, one.values())) for one in places[:_PLACES_LISTED]]
    more = len(places) - len(lines)
    return [*lines, f"  and {more:,} more, which --json lists"] if more else lines
