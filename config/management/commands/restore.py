from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from config.database.schema import migration_lock, prepare_server
from config.database.session import open_database
from kb.management.base import OperatorCommand
from kb.texts import counted

if TYPE_CHECKING:
    from kb.redaction.ledger import Ledger


class Command(OperatorCommand):
    help = "Verify a backup, then make this site what it holds. Stop the server first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="an archive from `lorewell backup`")
        parser.add_argument(
            "--overwrite", "--force", action="store_true", help="replace a site that has content"
        )
        parser.add_argument(
            "--ledger", metavar="FILE", help="redactions to apply, from `lorewell redactions`"
        )
        parser.add_argument(
            "--ignore-site-ledger",
            action="store_true",
            help="do not apply the redactions of the site that is replaced",
        )
        parser.add_argument(
            "--verify-only", action="store_true", help="check the archive, and change nothing"
        )
        super().add_arguments(parser)

    def outcome(self, options: dict[str, Any]) -> dict[str, Any]:
        # Imported here so that listing the commands stays quick.
        from kb.backup.reading import open_backup
        from kb.backup.restoring import restore_backup

        path, report = Path(options["file"]).expanduser(), self.show_progress_to_a_person
        ledger = _ledger_in(Path(options["ledger"]).expanduser()) if options["ledger"] else None
        with open_backup(path, report) as backup:
            manifest = backup.manifest
            result = {
                "file": str(path.resolve()),
                "made_at": manifest.made_at.isoformat(),
                "rows": manifest.rows,
                "files": len(manifest.files),
                "missing_files": manifest.missing_files,
                "restored": not options["verify_only"],
            }
            if options["verify_only"]:
                return result
            # The site's schema is left as it is: it may be a failed migration that is undone.
            with open_database(migrate=False, is_checked=False), migration_lock():
                prepare_server()
                restored = restore_backup(
                    backup,
                    overwrite=options["overwrite"],
                    report=report,
                    ledger=ledger,
                    keep_site_ledger=not options["ignore_site_ledger"],
                )
        for warning in restored.warnings:
            self.stderr.write(f"Warning: {warning}", str)
        return result | vars(restored)

    def describe(self, result: dict[str, Any]) -> str:
        contents = f"{counted(result['rows'], 'row')} and {counted(result['files'], 'file')}"
        made_at = f"{result['made_at'][:16].replace('T', ' ')} UTC"
        if not result["restored"]:
            return f"The backup is sound: {contents}, as of {made_at}."
        lines = [f"Restored {contents}, as of {made_at}."]
        if result["migrations"]:
            lines.append(f"Applied {counted(result['migrations'], 'newer migration')}.")
        if result["redactions"]:
            lines.append(f"Applied {counted(result['redactions'], 'later redaction')}.")
        return "\n".join(lines)


def _ledger_in(path: Path) -> "Ledger":
    from kb.redaction.ledger import LARGEST_LEDGER, read_ledger

    with path.open("rb") as file:
        return read_ledger(file.read(LARGEST_LEDGER + 1))
