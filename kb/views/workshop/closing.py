"""Closing an item, a step at a time. Nothing is saved before the last."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from kb.access import Actor, require_role
from kb.actions.permissions import may_accept
from kb.actions.workshop_closing import DraftRefused, close_item
from kb.contracts.definitions import contracts_of
from kb.errors import InvalidInput, NotAllowed
from kb.models import Role, Status
from kb.views.base import render_in_space, screen
from kb.views.workshop.closing_form import ClosingForm, first_values, redrafted, steps_for
from kb.workshop.drafts import PROMOTABLE_KINDS
from kb.workshop.items import Item
from kb.workshop.listing import get_item
from kb.workshop.neighbours import neighbours_of


@screen
@require_http_methods(["GET", "POST"])
def close(request: HttpRequest, actor: Actor, item_id: str) -> HttpResponse:
    item = get_item(actor, item_id)
    require_role(actor, item.page.space_id, Role.CONTRIBUTOR, "use the workshop")
    if request.method == "GET":
        if item.closed_on:
            return redirect(item.page)
        return _show(
            request, actor, ClosingForm(item, first_values(item), checking=[]), "conclusion"
        )
    values = {name: request.POST.get(name, "") for name in request.POST}
    steps = steps_for(values)
    at = steps.index(values["step"]) if values.get("step") in steps else 0
    if values.get("go") == "back":
        return _show(request, actor, ClosingForm(item, values, checking=[]), steps[max(at - 1, 0)])
    is_last = at == len(steps) - 1
    with_episode = values.get("go") != "without-episode"
    form = ClosingForm(item, values, checking=steps[: at + 1 if with_episode else at])
    if form.errors:
        return _show(request, actor, form, form.step_with_error or steps[at])
    if is_last:
        return _finish(request, actor, form, with_episode=with_episode)
    drafted = redrafted(item, values) if at == 0 else values
    return _show(request, actor, ClosingForm(item, drafted, checking=[]), steps[at + 1])


def _finish(
    request: HttpRequest, actor: Actor, form: ClosingForm, *, with_episode: bool
) -> HttpResponse:
    try:
        closed = close_item(
            actor=actor,
            artifact_id=form.item.page.pk,
            outcome=form.outcome(),
            promotion=form.promotion(),
            episode=form.episode() if with_episode else None,
        )
    except (InvalidInput, NotAllowed) as error:
        form.add_error(None, str(error))
        is_promotion = isinstance(error, DraftRefused) and error.kind != "episode"
        return _show(request, actor, form, "promotion" if is_promotion else "episode")
    waiting = [page.kind for page in closed.pages if page.status == Status.CANDIDATE]
    verb = "wait" if waiting[1:] else "waits"
    review = f" The {' and the '.join(waiting)} {verb} for review." if waiting else ""
    messages.success(request, f"Closed.{review}")
    return redirect(closed.item)


def _show(request: HttpRequest, actor: Actor, form: ClosingForm, step: str) -> HttpResponse:
    item: Item = form.item
    page, contracts = item.page, contracts_of(item.page.space_id)
    kind = form.data.get("kind", "")
    context = {
        "item": item,
        "form": form,
        "step": step,
        "steps": steps_for(form.data),
        "kinds": [contracts[name] for name in PROMOTABLE_KINDS],
        "promoted": contracts[kind] if kind in PROMOTABLE_KINDS else None,
        "episode": contracts["episode"],
        "accepts": [
            name for name, each in contracts.items() if may_accept(actor, page.space_id, each)
        ],
        "blockers": neighbours_of(actor, [page])[page.pk].blockers,
    }
    return render_in_space(
        request,
        actor,
        page.space,
        "workshop/close.html",
        context,
        section="workshop",
        status=422 if form.errors else 200,
    )
