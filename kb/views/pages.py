from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from kb.access import Actor, get_artifact
from kb.actions import permissions
from kb.actions.approval import approve_artifact, mark_verified
from kb.actions.submissions import submit_status
from kb.errors import InvalidInput
from kb.linking.backlinks import Backlink, backlinks_of
from kb.models import Artifact, Proposal, Snapshot, Status, Verdict
from kb.views.base import paged, render_in_space, screen, whole_number
from kb.views.discussion.thread import discussion_of
from kb.views.presenting import TypedLink, show_revision
from kb.views.sidebar import library_pages
from kb.views.workshop.panel import workshop_panel


@screen
@require_GET
def page(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    artifact = get_artifact(actor, page_id, with_trash=True)
    shown = show_revision(actor, artifact, artifact.head_revision)
    may_trash = permissions.may_trash(actor, artifact, shown.contract)
    if artifact.trashed_at:
        gone = {"shown": shown, "trashed": artifact, "may_trash": may_trash}
        return render_in_space(
            request, actor, artifact.space, "pages/trashed.html", gone, status=410
        )
    backlinks = backlinks_of(actor, artifact)
    relations: list[TypedLink | Backlink] = [*shown.typed_links, *backlinks]
    children = library_pages(actor, artifact.space).filter(parent=artifact).defer("body")
    context = {
        "shown": shown,
        "revision": artifact.head_revision,
        "backlinks": backlinks,
        "discussion": discussion_of(actor, artifact),
        "workshop": workshop_panel(actor, artifact) if shown.contract.layer == "workshop" else None,
        "imported_from": _imported_from(artifact),
        "successor": next((to for to in relations if to.relation == "superseded by"), None),
        "doubted": [
            c for c in shown.evidence if c.verdict in (Verdict.STALE, Verdict.CONTRADICTED)
        ],
        "proposal": artifact.proposals.filter(state=Proposal.State.OPEN).first(),
        "children": paged(request, children.order_by("position", "created_at"))
        if artifact.is_folder
        else None,
        "may_trash": may_trash,
        "contents": [heading for heading in shown.headings if heading.level <= 3],
        "may_edit": permissions.may_edit(actor, artifact, shown.contract),
        "may_set_status": permissions.may_set_status(actor, artifact, shown.contract),
    }
    section = "entities" if shown.contract.layer == "entities" else ""
    return render_in_space(
        request, actor, artifact.space, "pages/page.html", context, page=artifact, section=section
    )


@screen
@require_POST
def approve(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    artifact = get_artifact(actor, page_id)
    version = whole_number(request.POST.get("version"), "version")
    approve_artifact(actor=actor, artifact_id=artifact.pk, version=version)
    messages.success(request, f"Version {version} is approved.")
    return redirect(artifact)


@screen
@require_POST
def change_status(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    artifact = get_artifact(actor, page_id)
    if (status := request.POST.get("status")) not in Status.values:
        raise InvalidInput(f"The status must be one of {', '.join(Status.values)}.")
    if submit_status(actor=actor, artifact=artifact, status=Status(str(status))).proposal:
        messages.success(request, "Proposed. It now waits for review.")
    return redirect(artifact)


@screen
@require_POST
def verify(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    artifact = get_artifact(actor, page_id)
    version = whole_number(request.POST.get("version"), "version")
    mark_verified(actor=actor, artifact_id=artifact.pk, version=version)
    return redirect(artifact)


def _imported_from(artifact: Artifact) -> Snapshot | None:
    if artifact.source_id is None:
        return None
    snapshots = Snapshot.objects.filter(source_id=artifact.source_id, path=artifact.path)
    return snapshots.filter(is_current=True).select_related("source").defer("text").first()
