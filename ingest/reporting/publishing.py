"""One report page to a source. Each import that changes something gives it a new version."""

from dataclasses import asdict
from typing import Any

from django.db import transaction

from ingest.readers.prose import shorten
from ingest.reporting.connections import meet_library
from ingest.reporting.suggestions import suggest
from ingest.reporting.wording import Json, headline, report_body
from kb.access import Actor
from kb.actions.artifacts import create_artifact, edit_artifact
from kb.actions.writing import lock_space
from kb.content import Content
from kb.jobs.progress import Progress
from kb.models import Artifact, Source

_LONGEST_NAME = 200


def report_page_of(actor: Actor, source: Source) -> Artifact | None:
    reports = Artifact.objects.visible_to(actor).filter(space_id=source.space_id, kind="review")
    return reports.filter(fields__contains=_marks(source)).order_by("created_at").last()


def publish_report(
    *, actor: Actor, source: Source, report: Json, progress: Progress
) -> dict[str, Any]:
    """Gives the report back, with what was found in the library and the id of its page."""
    importer = actor.importing()
    whole = {**report, **asdict(meet_library(importer, source, progress))}
    progress.report("Looking for better kinds and descriptions")
    suggest(importer, source)
    progress.report("Writing the report")
    content = Content(
        kind="review",
        title=f"Import report: {shorten(source.name, _LONGEST_NAME)}",
        description=headline(whole),
        body=report_body(whole, source_id=source.pk),
        fields=_marks(source),
    )
    return whole | {"report_page": _write(importer, source, content).pk}


@transaction.atomic
def _write(actor: Actor, source: Source, content: Content) -> Artifact:
    lock_space(source.space_id)
    page = report_page_of(actor, source)
    if page is None:
        return create_artifact(actor=actor, space=source.space, content=content)
    changes = {"description": content.description, "body": content.body}
    return edit_artifact(
        actor=actor, artifact_id=page.pk, base_version=page.version, changes=changes
    )


def _marks(source: Source) -> dict[str, Any]:
    return {"import_report": True, "source": source.pk}
