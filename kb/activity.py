"""The audit log in plain words: a space's recent changes, and one page's trail."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Count, F, OuterRef, Q, QuerySet

from kb.access import Actor
from kb.audit.wording import MAY_APPROVE_ITSELF
from kb.models import Artifact, AuditEvent, Change, ChangeSet, Proposal, Space, User

_VERBS = {
    "artifact.created": "created",
    "artifact.edited": "edited",
    "artifact.approved": "approved",
    "artifact.edit_rejected": "rejected an edit to",
    "artifact.verified": "verified",
    "artifact.moved": "moved",
    "artifact.trashed": "trashed",
    "artifact.restored": "undeleted",
    "artifact.reverted": "reverted",
    "artifact.expired": "expired",
    "artifact.revived": "revived",
    "artifact.owner_set": "reassigned",
    "artifact.kept": "chose to keep",
    "artifact.left_source": "flagged",
    "artifact.path_set": "followed the file of",
    "proposal.made": "proposed a change to",
    "proposal.accepted": "accepted a proposal for",
    "proposal.rejected": "rejected a proposal for",
}
_CHANGESET_VERBS = {
    "import": "imported",
    "approval": "accepted",
    "rejection": "rejected",
    "undo": "put back",
}
_ABOUT_A_VERSION = (*MAY_APPROVE_ITSELF, "artifact.approved", "artifact.verified")


@dataclass(frozen=True)
class Happening:
    author: User | None
    via: str
    verb: str
    at: datetime
    page: Artifact | None = None
    version: int | None = None
    has_diff: bool = False
    changeset: ChangeSet | None = None
    page_count: int = 0
    # The proposal whose words an edit put in.
    proposal: Proposal | None = None


def events_in(actor: Actor, space: Space) -> QuerySet[AuditEvent]:
    """Newest first. An import, dream or bulk action counts once, however many pages it changed."""
    # For EXISTS the planner scans, since one import has most changes. An order needs the index.
    following = Change.objects.filter(changeset_id__gte=OuterRef("subject_id"))
    has_changes = Q(subject_id=following.order_by("changeset_id").values("changeset_id")[:1])
    shown = Q(action__startswith="artifact.") | Q(has_changes, action="changeset.opened")
    events = AuditEvent.objects.visible_to(actor).filter(shown, space=space, changeset=None)
    spared = (actor.sparing_private("subject_id", one) for one in ("artifact", "changeset"))
    return events.filter(*spared).select_related("user").order_by("-pk")


def events_of(actor: Actor, page: Artifact) -> QuerySet[AuditEvent]:
    proposals = page.proposals.filter(actor.sparing_private("pk", "proposal"))
    subjects = [page.pk, *proposals.values_list("pk", flat=True)]
    events = AuditEvent.objects.visible_to(actor).filter(subject_id__in=subjects)
    events = events.filter(Q(action__startswith="artifact.") | Q(action__in=_VERBS))
    return events.select_related("user", "changeset").order_by("-pk")


def describe(actor: Actor, events: Sequence[AuditEvent]) -> list[Happening]:
    subjects = [event.subject_id for event in events]
    pages = Artifact.objects.visible_to(actor, with_trash=True).only("title", "trashed_at")
    changesets = ChangeSet.objects.visible_to(actor).annotate(page_count=Count("changes"))
    pages_by_id, changesets_by_id = pages.in_bulk(subjects), changesets.in_bulk(subjects)
    proposals = accepted_proposals(actor, subjects)
    happenings = []
    for event in events:
        if changeset := changesets_by_id.get(event.subject_id):
            verb = _CHANGESET_VERBS.get(changeset.kind, "changed")
            happenings.append(
                Happening(
                    event.user,
                    event.via,
                    verb,
                    event.created_at,
                    changeset=changeset,
                    page_count=vars(changeset)["page_count"],
                )
            )
        else:
            happening = _of_page(event, pages_by_id.get(event.subject_id))
            if happening.has_diff and happening.version:
                proposal = proposals.get((event.subject_id, happening.version))
                happening = replace(happening, proposal=proposal)
            happenings.append(happening)
    return happenings


def accepted_proposals(actor: Actor, page_ids: Sequence[str]) -> dict[tuple[str, int], Proposal]:
    """By the page and version that accepting each wrote, which bears only the reviewer's name."""
    accepted = Proposal.objects.visible_to(actor).filter(artifact__in=page_ids).exclude(result=None)
    rows = accepted.select_related("author").defer("payload", "evidence")
    return {
        (one.artifact_id, vars(one)["version"]): one
        for one in rows.annotate(version=F("result__version"))
    }


def _of_page(event: AuditEvent, page: Artifact | None) -> Happening:
    verb = _VERBS.get(event.action, "changed")
    if event.action == "artifact.status_set":
        status = event.details["status"]
        verb = "reopened" if status == "candidate" else status
    elif event.details.get("approved_version") and event.action in MAY_APPROVE_ITSELF:
        verb += " and approved"
    version = event.details.get("approved_version") or event.details.get("version")
    return Happening(
        event.user,
        event.via,
        verb,
        event.created_at,
        page=page,
        version=version if event.action in _ABOUT_A_VERSION else None,
        has_diff=event.action == "artifact.edited",
        changeset=event.changeset,
    )
