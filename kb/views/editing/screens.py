from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from kb.access import Actor, get_artifact, get_space, require_role
from kb.actions.artifacts import EditConflict, create_artifact, revision_at
from kb.actions.permissions import may_edit
from kb.actions.submissions import submit_change
from kb.content import Content, checked
from kb.contracts.definitions import contract_for, contracts_of
from kb.diffs import diff_content
from kb.errors import InvalidInput
from kb.linking.drafts import draft_references
from kb.models import Artifact, Role, Space
from kb.views.base import render_in_space, screen, whole_number
from kb.views.editing.form import PageForm
from kb.views.presenting import show


@screen
def new_page(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    require_role(actor, space.pk, Role.CONTRIBUTOR, "add pages")
    if "kind" not in request.GET and request.method != "POST":
        contracts = [c for c in contracts_of(space.pk).values() if c.layer != "entities"]
        return render_in_space(
            request, actor, space, "editing/kinds.html", {"contracts": contracts}
        )
    form = _new_page_form(request, space)
    if form.is_valid():
        try:
            parent_id = request.GET.get("parent") or None
            return redirect(
                create_artifact(
                    actor=actor, space=space, content=form.content(), parent_id=parent_id
                )
            )
        except InvalidInput as error:
            form.add_error(None, str(error))
    status = 422 if form.errors else 200
    return render_in_space(
        request, actor, space, "editing/edit.html", {"form": form}, status=status
    )


@screen
def edit_page(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    artifact = get_artifact(actor, page_id)
    require_role(actor, artifact.space_id, Role.CONTRIBUTOR, "change pages")
    form, base_version = _edit_form(request, artifact)
    context: dict[str, Any] = {"form": form, "base_version": base_version}
    status = 422 if form.errors else 200
    if form.is_valid():
        try:
            return _save(request, actor, artifact, form, base_version)
        except EditConflict as conflict:
            current = conflict.current
            context |= {"base_version": current.version, "conflict": current.head_revision}
            context["their_changes"], status = diff_content(form.base, current.content), 409
        except InvalidInput as error:
            form.add_error(None, str(error))
            status = 422
    context["proposes"] = not may_edit(actor, artifact, form.contract)
    return render_in_space(
        request, actor, artifact.space, "editing/edit.html", context, page=artifact, status=status
    )


@screen
@require_POST
def preview(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    if page_id := request.POST.get("page"):
        artifact = get_artifact(actor, page_id)
        form, _ = _edit_form(request, artifact)
    else:
        artifact, form = Artifact(space=space), _new_page_form(request, space)
    form.is_valid()
    try:
        draft = form.content()
        content = checked(replace(draft, title=draft.title or "Untitled"))
        references = draft_references(artifact, content)
    except InvalidInput as error:
        return render(request, "editing/_preview.html", {"error": error})
    shown = show(actor, artifact, content, references.links, references.citations)
    return render(request, "editing/_preview.html", {"shown": shown})


def _new_page_form(request: HttpRequest, space: Space) -> PageForm:
    contract = contract_for(space.pk, request.POST.get("kind") or request.GET.get("kind", "note"))
    base = Content(kind=contract.kind, title=request.GET.get("title", ""), body=contract.template)
    return PageForm(
        request.POST if request.method == "POST" else None, base=base, contract=contract
    )


def _edit_form(request: HttpRequest, artifact: Artifact) -> tuple[PageForm, int]:
    is_post = request.method == "POST"
    version = whole_number(request.POST.get("base_version"), "base version") if is_post else None
    base = artifact.head_revision if version is None else revision_at(artifact, version)
    contract = contract_for(artifact.space_id, base.kind)
    form = PageForm(request.POST if is_post else None, base=base.content, contract=contract)
    return form, base.version


def _save(
    request: HttpRequest, actor: Actor, artifact: Artifact, form: PageForm, base_version: int
) -> HttpResponse:
    submitted = submit_change(
        actor=actor,
        artifact_id=artifact.pk,
        base_version=base_version,
        changes=form.content().changes_from(form.base),
        summary=form.cleaned_data["summary"],
    )
    if submitted.proposal:
        messages.success(request, "Your edit was proposed, and now waits for review.")
    elif submitted.artifact.version > artifact.version > base_version:
        messages.success(request, "Saved, and merged with an edit that was made meanwhile.")
    return redirect(artifact)
