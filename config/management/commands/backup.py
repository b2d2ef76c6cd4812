from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.template.defaultfilters import filesizeformat

from config.database.schema import apply_pending_migrations, has_pending_migrations
from kb.actions.accounts import operator
from kb.backup.jobs import back_up_now
from kb.management.base import OperatorCommand
from kb.texts import counted


class Command(OperatorCommand):
    help = "Write the whole site to one archive, while it runs. It replaces a backup there."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="the archive to write, a ZIP file")
        super().add_arguments(parser)

    def outcome(self, options: dict[str, Any]) -> dict[str, Any]:
        # Imported here so that listing the commands stays quick.
        from kb.backup.manifest import FORMAT, KEY
        from kb.backup.schema import has_content
        from kb.backup.writing import write_backup

        path, report = Path(options["file"]).expanduser().resolve(), self.show_progress_to_a_person
        if has_pending_migrations() and has_content():
            # After an upgrade, the site as it was is just what needs saving.
            manifest = write_backup(path, report)
        else:
            apply_pending_migrations()
            manifest = back_up_now(actor=operator(), path=path, listener=report)
        if missing := len(manifest.missing_files):
            lost = f"The storage has lost {counted(missing, 'file')}"
            self.stderr.write(f"Warning: {lost}. `lorewell doctor` says which.", str)
        return {
            "file": str(path),
            "format_version": FORMAT,
            "made_at": manifest.made_at.isoformat(),
            "rows": manifest.rows,
            "files": len(manifest.files),
            "bytes": path.stat().st_size,
            "missing_files": manifest.missing_files,
            "has_secret_key": KEY in manifest.members,
        }

    def describe(self, result: dict[str, Any]) -> str:
        contents = f"{counted(result['rows'], 'row')} and {counted(result['files'], 'file')}"
        advice = (
            "It holds every space and the site's secret key, unencrypted. Keep it private."
            if result["has_secret_key"]
            else "It holds every space, unencrypted. Restoring needs your LOREWELL_SECRET_KEY too."
        )
        size = filesizeformat(result["bytes"])
        return f"Backed up {contents} to {result['file']} ({size}).\n{advice}"
