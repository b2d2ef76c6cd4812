"""Editing a proposal before accepting it."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from kb.access import Actor, require_role
from kb.actions.approval import ChangedSinceSeen
from kb.actions.artifacts import EditConflict
from kb.actions.changesets import open_changeset
from kb.actions.proposals import accept_proposal
from kb.content import Content
from kb.contracts.definitions import contracts_of
from kb.diffs import diff_content
from kb.errors import LorewellError
from kb.models import ChangeSet, Proposal
from kb.review.outcomes import Outcome
from kb.review.queue import queue_of
from kb.views.base import screen
from kb.views.editing.form import PageForm
from kb.views.review.deciding import go_on, next_address
from kb.views.review.frame import place_of, render_review
from kb.views.review.screens import get_proposal
from kb.views.review.tokens import read_token, token_for


@screen
def reword(request: HttpRequest, actor: Actor, proposal_id: str) -> HttpResponse:
    proposal = get_proposal(actor, proposal_id)
    outcome = Outcome(proposal, proposal.artifact)
    require_role(actor, proposal.space_id, outcome.role, "decide this proposal")
    is_post = request.method == "POST"
    if not proposal.changes_text or not (is_post or proposal.state == Proposal.State.OPEN):
        return redirect(proposal)
    versions = read_token(request.POST.get("item", "")).versions if is_post else outcome.versions
    base = outcome.draft(versions)
    contracts = contracts_of(proposal.space_id)
    form = PageForm(request.POST if is_post else None, base=base, contracts=contracts)
    missed = []
    if form.is_valid():
        try:
            return _accept(actor, proposal, versions, form.content())
        except (EditConflict, ChangedSinceSeen):
            form.add_error(None, "It changed while you were editing. Your text is kept below.")
            versions = outcome.versions
            missed = diff_content(base, outcome.draft(versions))
        except LorewellError as error:
            form.add_error(None, str(error))
    context = {
        "proposal": proposal,
        "outcome": outcome,
        "form": form,
        "token": token_for("proposal", proposal.pk, versions),
        "missed": missed,
        "diffs": diff_content(proposal.base.content, outcome.proposed),
    }
    status = 422 if form.errors else 200
    return render_review(request, actor, proposal.space, "reword.html", context, status=status)


def _accept(
    actor: Actor, proposal: Proposal, versions: tuple[int, ...], content: Content
) -> HttpResponse:
    space = proposal.space
    place = place_of(queue_of(actor, space), proposal.pk)
    with transaction.atomic():
        changeset = open_changeset(actor=actor, space=space, kind=ChangeSet.Kind.APPROVAL)
        accept_proposal(
            actor=actor.within(changeset),
            proposal_id=proposal.pk,
            versions=versions,
            edited=content,
        )
    following = place.ahead[0].id if place and place.ahead else ""
    return go_on(next_address(actor, space, following), changeset)
