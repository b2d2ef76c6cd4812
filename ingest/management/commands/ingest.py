from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import asdict
from os.path import realpath
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction
from django.db.models import Q

from ingest.jobs import import_now
from ingest.management.describing import describe_result
from ingest.models import ImportRun
from ingest.origins import Origin, is_git_url
from ingest.origins.git_urls import without_credentials
from ingest.origins.locations import open_location
from ingest.origins.reach import EVERYWHERE
from ingest.origins.selection import printable
from ingest.pipeline.preview import preview_origin
from ingest.pipeline.reading import format_of
from ingest.reporting.suggestions import count_waiting
from ingest.runs.parts import file_names, name_of_whole, open_files
from ingest.runs.reconnecting import promote_import, reconnect_now
from ingest.runs.syncing import INTERVALS, NEVER, set_sync
from ingest.transcripts.choosing import transcript_paths
from ingest.transcripts.importing import preview_transcripts, read_files
from kb.access import Actor, get_space
from kb.actions.approval import awaiting_approval
from kb.actions.spaces import SpaceExists, create_space
from kb.errors import InvalidInput, NotFound
from kb.management.base import OperatorCommand, existing_space
from kb.models import Source, Space
from kb.scrubbing.site import site_scrubber


class Command(OperatorCommand):
    help = "Import a wiki's export, a folder, a git repository, a file or a web page into a space."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", nargs="+", help="a path or URL, or the parts of one export")
        parser.add_argument("--space", required=True, help="created if there is none")
        instead = parser.add_mutually_exclusive_group()
        for flag, meaning in (
            ("--preview", "show its format, counts and tree, and store nothing"),
            ("--dry-run", "report, and store nothing"),
            ("--promote", "move a staged source into the library"),
            ("--reconnect", "meet an imported source with the library as it is now"),
        ):
            instead.add_argument(flag, action="store_true", help=meaning)
        for flag, meaning in (
            ("--approve", "approve its rules and accepted decisions"),
            ("--stage", "hold it in a workshop item until it is promoted"),
            ("--no-report", "write no report page, and suggest no kinds or descriptions"),
        ):
            parser.add_argument(flag, action="store_true", help=meaning)
        parser.add_argument(
            "--sync", choices=[*INTERVALS, NEVER], help="then keep a git source in step"
        )
        super().add_arguments(parser)

    def run(self, actor: Actor, options: dict[str, Any]) -> dict[str, Any]:
        if options["stage"] and options["approve"]:
            raise InvalidInput("Staged pages cannot be approved; promote them first.")
        if options["promote"] or options["reconnect"]:
            source = _source_called(existing_space(actor, options["space"]), options["source"])
            if options["promote"]:
                return _promote(actor, source)
            run = reconnect_now(actor=actor, source=source, listener=self.show_progress)
            return _result(actor, run) | {"reconnected": True}
        with _open(options["source"]) as origin:
            if options["preview"]:
                preview = preview_transcripts(origin) or preview_origin(
                    origin, None, site_scrubber()
                )
                return {"preview": True, **asdict(preview)}
            try:
                return self._import(actor, origin, options)
            except KeyboardInterrupt:
                if not options["dry_run"]:
                    self.stderr.write("\nThe same command carries on from here.", str)
                raise

    def describe(self, result: dict[str, Any]) -> str:
        return describe_result(result)

    def _import(self, actor: Actor, origin: Origin, options: dict[str, Any]) -> dict[str, Any]:
        # Before the space is created, so that a wrong path leaves no empty space behind.
        if paths := transcript_paths(origin):
            next(read_files(origin, paths, []))
        else:
            format_of(origin, site_scrubber())
        if options["sync"] and origin.kind != "git":
            raise InvalidInput("Only a git repository can sync on a schedule.")
        dry_run = options["dry_run"]
        with transaction.atomic() if dry_run else nullcontext():
            run = import_now(
                actor=actor,
                space=_space_called(actor, options["space"]),
                origin=origin,
                approve=options["approve"],
                dry_run=dry_run,
                staged=options["stage"],
                with_report=not options["no_report"],
                listener=self.show_progress,
            )
            result = _result(actor, run)
            if (every := options["sync"]) and run.source:
                # A URL is kept as it was given, since the locator has lost its credentials.
                address = options["source"][0] if is_git_url(origin.locator) else origin.locator
                set_sync(
                    actor=actor, source=run.source, every=every, address=address, is_trusted=True
                )
                result["sync"] = every
            if dry_run:
                transaction.set_rollback(True)
                result |= {"changeset": None, "report_page": None}
        return result


def _open(locations: list[str]) -> AbstractContextManager[Origin]:
    return open_files(locations) if locations[1:] else open_location(locations[0], EVERYWHERE)


def _result(actor: Actor, run: ImportRun) -> dict[str, Any]:
    space, source = run.space, run.source
    assert source
    return {
        "report_page": None,
        **run.report,
        "space": space.slug,
        "source": source.pk,
        "awaiting_approval": awaiting_approval(actor, space).filter(source=source).count(),
        "suggestions": count_waiting(source),
        "needs_second_person": space.needs_second_person,
        "changeset": run.job.changeset_id,
    }


def _promote(actor: Actor, source: Source) -> dict[str, Any]:
    changeset = promote_import(actor=actor, source=source)
    pages = source.artifacts.without_folders()
    return {
        "promoted": changeset.changes.filter(artifact__in=pages).count(),
        "space": source.space.slug,
        "source": source.pk,
        "changeset": changeset.pk,
    }


def _space_called(actor: Actor, name: str) -> Space:
    with suppress(SpaceExists):
        return create_space(actor=actor, name=name)
    return get_space(actor, name)


def _source_called(space: Space, locations: list[str]) -> Source:
    given = name_of_whole(file_names(locations)) if locations[1:] else locations[0]
    name = printable(without_credentials(given))
    sources = space.sources.order_by("created_at")
    exact = Q(pk=name) | Q(locator__in=[name, realpath(name)])
    if source := sources.filter(exact).last() or sources.filter(name=name).last():
        return source
    known = ", ".join(sources.values_list("name", flat=True)[:20]) or "none"
    raise NotFound(f"The space has no source {name!r}. Its sources are: {known}.")
