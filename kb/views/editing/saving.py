from dataclasses import dataclass

from django.http import HttpRequest

from kb.access import Actor
from kb.actions.drafts import create_from_draft
from kb.actions.submissions import submit_change
from kb.errors import InvalidInput, NotAllowed
from kb.models import Artifact, Status
from kb.views.editing.conflicts import refuse_unsettled
from kb.views.editing.drafts import Draft


@dataclass(frozen=True)
class Saved:
    page: Artifact
    message: str


def check_draft(request: HttpRequest, draft: Draft) -> None:
    if request.POST.get("writer", str(request.user.pk)) != str(request.user.pk):
        raise NotAllowed("This browser is now signed in as someone else. Sign in as yourself.")
    if not draft.form.is_valid():
        raise InvalidInput(draft.form.problem())
    refuse_unsettled(draft)


def save_new(request: HttpRequest, actor: Actor, draft: Draft) -> Saved | Artifact:
    """Gives the page instead, if an earlier sending of this draft has made it."""
    page, is_new = create_from_draft(
        actor=actor,
        space=draft.space,
        draft_key=request.POST.get("draft", ""),
        content=draft.form.content(),
        parent_id=request.GET.get("parent") or None,
    )
    if not is_new:
        return page
    return Saved(page, "Saved as a candidate." if page.status == Status.CANDIDATE else "Saved.")


def save_edit(actor: Actor, draft: Draft) -> Saved:
    assert draft.page and draft.base_version
    submitted = submit_change(
        actor=actor,
        artifact_id=draft.page.pk,
        base_version=draft.base_version,
        changes=draft.form.content().changes_from(draft.form.base),
        summary=draft.form.cleaned_data["summary"],
    )
    page = submitted.artifact
    if submitted.proposal:
        return Saved(page, "Your edit was proposed, and now waits for review.")
    if page.version > draft.base_version + 1:
        return Saved(page, "Saved, and merged with an edit that was made meanwhile.")
    return Saved(page, "Saved.")
