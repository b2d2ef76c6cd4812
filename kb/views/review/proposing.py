"""Proposing a merge or a supersession from a page."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from kb.access import Actor, get_artifact, require_role
from kb.actions.artifacts import revision_at
from kb.actions.proposals import MOST_MERGED, propose
from kb.contracts.definitions import contracts_of, kinds_outside_library
from kb.errors import InvalidInput
from kb.models import Artifact, Proposal, Role
from kb.models.artifacts import LIVE, ArtifactQuerySet
from kb.review.combining import combined
from kb.search.query import LONGEST_QUERY, search
from kb.views.base import render_in_space, screen, whole_number
from kb.views.editing.form import PageForm
from kb.views.review.tokens import read_token, token_for

_MOST_OFFERED = 12


@screen
def propose_merge(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    page = _own_page(actor, page_id)
    if request.method == "POST":
        seen = map(read_token, request.POST.getlist("absorb"))
        return _compose(request, actor, page, {one.id: one.versions[0] for one in seen})
    ticked = _ticked(request, actor, page)
    if "compose" in request.GET and 1 <= len(ticked) < MOST_MERGED:
        return _compose(request, actor, page, {other.pk: other.version for other in ticked})
    problem = f"Tick from 1 to {MOST_MERGED - 1} other pages." if "compose" in request.GET else ""
    can_absorb = _library_pages(actor, page).filter(pk=page.pk).exists()
    context = {"ticked": ticked, "problem": problem, "can_absorb": can_absorb}
    return _picker(request, actor, page, "merge.html", context)


@screen
def propose_supersede(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    page = _own_page(actor, page_id)
    problem = ""
    if request.method == "POST":
        try:
            if not (successor_id := request.POST.get("with")):
                raise InvalidInput("Choose the page that takes this one’s place.")
            proposal = propose(
                actor=actor,
                artifact_id=page.pk,
                base_version=whole_number(request.POST.get("base_version"), "base version"),
                operation=Proposal.Operation.SUPERSEDE,
                successor_id=successor_id,
                reason=request.POST.get("reason", ""),
            )
            return _proposed(request, proposal)
        except InvalidInput as error:
            problem = str(error)
    context = {
        "ticked": _ticked(request, actor, page),
        "problem": problem,
        "reason": request.POST.get("reason", ""),
    }
    return _picker(request, actor, page, "supersede.html", context)


def _compose(
    request: HttpRequest, actor: Actor, page: Artifact, absorbing: dict[str, int]
) -> HttpResponse:
    is_post = request.method == "POST"
    version = page.version
    if is_post:
        version = whole_number(request.POST.get("base_version"), "base version")
    others = Artifact.objects.visible_to(actor).filter(space=page.space, pk__in=absorbing)
    absorbed = [revision_at(other, absorbing[other.pk]) for other in others.order_by("pk")]
    base = combined(revision_at(page, version).content, absorbed)
    contracts = contracts_of(page.space_id)
    form = PageForm(request.POST if is_post else None, base=base, contracts=contracts)
    form.fields["summary"].label = "Why these belong together"
    if form.is_valid():
        try:
            proposal = propose(
                actor=actor,
                artifact_id=page.pk,
                base_version=version,
                operation=Proposal.Operation.MERGE,
                absorbing={one.artifact_id: one.version for one in absorbed},
                changes=form.content().changes_from(base),
                reason=form.cleaned_data["summary"],
            )
            return _proposed(request, proposal)
        except InvalidInput as error:
            form.add_error(None, str(error))
    tokens = [token_for("page", one.artifact_id, [one.version]) for one in absorbed]
    context = {"form": form, "base_version": version, "absorbed": absorbed, "tokens": tokens}
    status = 422 if form.errors else 200
    return render_in_space(
        request, actor, page.space, "review/compose.html", context, page=page, status=status
    )


def _picker(
    request: HttpRequest, actor: Actor, page: Artifact, template: str, context: dict[str, Any]
) -> HttpResponse:
    """With no search, it offers the pages that are most like this one."""
    words = request.GET.get("find", "").replace("\x00", "")[:LONGEST_QUERY]
    query = words.strip() or f"{page.title} {page.description}"
    hits = search(actor=actor, space=page.space, query=query, limit=_MOST_OFFERED * 3, literal=True)
    ids = [hit.id for hit in hits]
    found = _choices(actor, page).in_bulk(ids)
    offered = [found[pk] for pk in ids if pk in found]
    choices = dict.fromkeys([*context["ticked"], *offered[:_MOST_OFFERED]])
    context |= {"words": words, "choices": list(choices)}
    status = 422 if context["problem"] else 200
    return render_in_space(
        request, actor, page.space, f"review/{template}", context, page=page, status=status
    )


def _own_page(actor: Actor, page_id: str) -> Artifact:
    page = get_artifact(actor, page_id)
    require_role(actor, page.space_id, Role.CONTRIBUTOR, "propose changes")
    return page


def _choices(actor: Actor, page: Artifact) -> ArtifactQuerySet:
    return _library_pages(actor, page).exclude(pk=page.pk).defer("body")


def _library_pages(actor: Actor, page: Artifact) -> ArtifactQuerySet:
    pages = Artifact.objects.visible_to(actor).filter(space=page.space, status__in=LIVE)
    return pages.without_folders().exclude(kind__in=kinds_outside_library())


def _ticked(request: HttpRequest, actor: Actor, page: Artifact) -> list[Artifact]:
    ids = [pk for pk in (request.POST or request.GET).getlist("with") if pk.isalnum()]
    return list(_choices(actor, page).filter(pk__in=ids).order_by("title"))


def _proposed(request: HttpRequest, proposal: Proposal) -> HttpResponse:
    messages.success(request, "Proposed. Nothing changes until it is accepted.")
    return redirect(proposal)
