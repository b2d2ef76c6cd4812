from typing import Any

from django.core.management.base import CommandParser

from kb.access import Actor
from kb.actions.exports import record_export
from kb.compiling.checkout import Checkout
from kb.exporting.files import Export
from kb.exporting.folders import write_export
from kb.exporting.manifest import VERSION
from kb.management.base import OperatorCommand, existing_space
from kb.texts import counted


class Command(OperatorCommand):
    help = "Write a space as Markdown with frontmatter, with its attachments and cited evidence."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--space", required=True, help="the space to export")
        parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write to")
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        folder = Checkout(options["out"])
        export = Export(actor, existing_space(actor, options["space"]))
        outcome = write_export(export, folder)
        record_export(actor=actor, space=export.space, what="space")
        warnings = [f"{path} is missing from Lorewell's file storage." for path in export.missing]
        warnings += [
            f"{path} is no longer exported. It was changed by hand, so it is yours to delete."
            for path in outcome.kept
        ]
        for warning in warnings:
            self.stderr.write(f"Warning: {warning}", str)
        return {
            "space": export.space.slug,
            "out": str(folder.root),
            "format_version": VERSION,
            "pages": sum(bool(page.file) for page in export.manifest.pages),
            "attachments": len(export.manifest.attachments) - len(export.missing),
            "evidence": len(export.manifest.evidence),
            "written": outcome.written,
            "removed": outcome.removed,
            "warnings": warnings,
        }

    def describe(self, result: dict[str, Any]) -> str:
        pages, files = (
            counted(result["pages"], "page"),
            counted(result["attachments"], "attachment"),
        )
        return (
            f"Exported {pages}, {files} and {counted(result['evidence'], 'piece')} of evidence "
            f"to {result['out']}.\n"
            f"Wrote {counted(result['written'], 'file')} and removed {result['removed']:,}."
        )
