"""All that compiling reads from the store, in a fixed number of queries."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import F

from kb.access import Actor
from kb.compiling.paths import Paths
from kb.content import Content
from kb.models import Artifact, Attachment, Citation, Link, Space, Status
from kb.tree import in_reading_order

_FOLDERS = {"instruction": "rules", "decision": "decisions"}


@dataclass(frozen=True, eq=False)
class Page:
    """An artifact as it was approved."""

    artifact_id: str
    content: Content
    # Where its text is written, and the file that it was imported from.
    path: str
    source_path: str
    # By link key: the id of an artifact, which need not be approved, or an attachment.
    targets: dict[str, str | Attachment]

    @property
    def globs(self) -> tuple[str, ...]:
        paths = self.content.fields.get("paths")
        globs = (str(path).strip() for path in paths) if isinstance(paths, list) else ()
        return tuple(dict.fromkeys(filter(None, globs)))

    @property
    def placement(self) -> str | None:
        """For an instruction: "always", "paths" or "request"."""
        if self.content.kind != "instruction":
            return None
        stated = self.content.fields.get("placement")
        if self.globs and stated in (None, "paths"):
            return "paths"
        return "always" if stated in (None, "always") else "request"

    @property
    def when(self) -> str:
        when = str(self.content.fields.get("when", "")).strip()
        return "" if when.casefold().rstrip(".") == "always" else when


def approved_pages(actor: Actor, space: Space, paths: Paths) -> list[Page]:
    """In reading order."""
    in_force = Artifact.objects.visible_to(actor).filter(space=space, status=Status.ACCEPTED)
    artifacts = in_force.exclude(approved=None).select_related("approved").only("path", "approved")
    ordered = in_reading_order(space.pk, artifacts)
    targets = _targets_by_revision(actor, space)
    return [
        Page(
            artifact_id=artifact.pk,
            content=revision.content,
            path=paths.claim(_FOLDERS.get(revision.kind, "pages"), revision.title),
            source_path=artifact.path,
            targets=targets[revision.pk],
        )
        for artifact in ordered
        if (revision := artifact.approved) and not revision.is_folder
    ]


def _targets_by_revision(actor: Actor, space: Space) -> dict[int, dict[str, str | Attachment]]:
    approved = {"artifact__space": space, "artifact__approved": F("revision")}
    targets: dict[int, dict[str, str | Attachment]] = defaultdict(dict)
    citations = Citation.objects.visible_to(actor).filter(**approved).exclude(cited_revision=None)
    for revision_id, key, cited_id in citations.values_list(
        "revision_id", "key", "cited_revision__artifact_id"
    ):
        targets[revision_id][key] = cited_id
    links = Link.objects.visible_to(actor).filter(**approved).select_related("attachment")
    for link in links.only("revision", "key", "target", "attachment").order_by("id"):
        if target := link.attachment or link.target_id:
            targets[link.revision_id][link.key] = target
    return targets
