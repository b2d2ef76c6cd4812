from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET

from kb.access import Actor, get_space, get_visible
from kb.actions.approval import approve_together, awaiting_approval
from kb.actions.changesets import open_changeset
from kb.actions.proposals import accept_proposal, reject_proposal, role_to_decide
from kb.diffs import diff_content
from kb.models import Artifact, ChangeSet, Proposal, Source
from kb.review import open_proposals, waiting_imports, waiting_pages
from kb.tree import in_reading_order
from kb.views.base import render_in_space, screen, whole_number

_MOST_LISTED = 200


@screen
@require_GET
def review(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    context = {
        "imports": waiting_imports(actor, space),
        "pages": waiting_pages(actor, space).defer("body")[:_MOST_LISTED],
        "proposals": open_proposals(actor, space).select_related("artifact", "author")[
            :_MOST_LISTED
        ],
    }
    return render_in_space(request, actor, space, "review/queue.html", context, section="review")


@screen
def approve_import(request: HttpRequest, actor: Actor, source_id: str) -> HttpResponse:
    source = get_visible(Source.objects.visible_to(actor), "source", pk=source_id)
    if request.method == "POST":
        return _approve_chosen(request, actor, source)
    waiting = awaiting_approval(actor, source.space).filter(source=source)
    pages = in_reading_order(source.space_id, waiting.select_related("approved"))
    context = {
        "source": source,
        "groups": [
            (label, entries)
            for label, is_rule in (("Rules", True), ("Decisions and other pages", False))
            if (entries := [_entry(p) for p in pages if (p.kind == "instruction") == is_rule])
        ],
    }
    return render_in_space(
        request, actor, source.space, "review/import.html", context, section="review"
    )


@screen
def proposal(request: HttpRequest, actor: Actor, proposal_id: str) -> HttpResponse:
    proposals = Proposal.objects.visible_to(actor).filter(artifact__trashed_at=None)
    found = get_visible(proposals, "proposal", pk=proposal_id)
    if request.method == "POST":
        decide = accept_proposal if request.POST.get("decision") == "accept" else reject_proposal
        decided = decide(actor=actor, proposal_id=found.pk)
        messages.success(request, f"The proposal was {decided.state}.")
        return redirect("review", found.space.slug)
    base = found.base.content
    context = {
        "proposal": found,
        "diffs": diff_content(base, base.with_changes(found.payload)),
        "may_decide": actor.has_role(found.space_id, role_to_decide(found.artifact)),
    }
    return render_in_space(
        request, actor, found.space, "review/proposal.html", context, section="review"
    )


def _entry(page: Artifact) -> dict[str, object]:
    approved = page.approved
    return {"page": page, "diffs": approved and diff_content(approved.content, page.content)}


def _approve_chosen(request: HttpRequest, actor: Actor, source: Source) -> HttpResponse:
    chosen = (value.partition(":") for value in request.POST.getlist("approve"))
    versions = {page_id: whole_number(version, "version") for page_id, _, version in chosen}
    waiting = awaiting_approval(actor, source.space).filter(source=source)
    ours = versions.keys() & set(waiting.values_list("pk", flat=True))
    changeset = open_changeset(actor=actor, space=source.space, kind=ChangeSet.Kind.APPROVAL)
    refused = approve_together(
        actor=actor.within(changeset), versions={page_id: versions[page_id] for page_id in ours}
    )
    messages.success(request, f"Approved: {len(ours) - len(refused):,}.")
    for page in waiting.filter(pk__in=refused):
        messages.warning(request, f"{page.title}: {refused[page.pk]}")
    return redirect("agent-files", source.space.slug)
