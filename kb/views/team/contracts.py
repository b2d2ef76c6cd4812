"""The kinds of a space, and the editor for each one's contract."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from kb.access import Actor, get_space, require_role
from kb.actions import contracts as actions
from kb.contracts.definitions import builtin_contracts, contracts_of
from kb.errors import NotFound
from kb.models import Artifact, Role
from kb.views.base import screen
from kb.views.team.contract_form import ContractForm
from kb.views.team.forms import errors_as_messages, errors_on, posted
from kb.views.team.frames import render_settings


class KindForm(forms.Form):
    label = forms.CharField(
        label="Name", max_length=actions.LONGEST_LABEL, help_text="For example, Postmortem."
    )


@screen
def kinds(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    form = KindForm(posted(request))
    if form.is_valid():
        with errors_on(form, "label"):
            kind = actions.add_kind(actor=actor, space=space, **form.cleaned_data)
            messages.success(request, "The kind is added. Now say what its pages should hold.")
            return redirect(f"{reverse('contract', args=[space.slug])}?kind={kind}")
    pages = Artifact.objects.visible_to(actor).filter(space=space).without_folders()
    counts = dict(pages.order_by().values_list("kind").annotate(Count("pk")))
    changed = set(space.contracts.values_list("kind", flat=True))
    rows = [
        {
            "contract": contract,
            "pages": counts.get(kind, 0),
            "is_own": kind not in builtin_contracts(),
            "is_changed": kind in changed,
        }
        for kind, contract in contracts_of(space.pk).items()
    ]
    context = {"kinds": rows, "form": form}
    return render_settings(request, actor, space, "team/kinds.html", "kinds", context)


@screen
def edit_contract(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space, kind = get_space(actor, slug), request.GET.get("kind", "")
    require_role(actor, space.pk, Role.MAINTAINER, "change contracts")
    if (contract := contracts_of(space.pk).get(kind)) is None:
        raise NotFound("There is no such kind.")
    own = actions.own_definition(space, kind)
    form, is_overtaken = ContractForm(posted(request), contract, own), False
    if form.is_valid():
        with errors_on(form):
            try:
                actions.set_contract(
                    actor=actor,
                    space=space,
                    kind=kind,
                    definition=form.definition(),
                    based_on=form.cleaned_data["based_on"],
                )
                messages.success(request, f"“{form.cleaned_data['label']}” is saved.")
                return redirect("kinds", space.slug)
            except actions.ContractChanged:
                is_overtaken = True
    is_own = kind not in builtin_contracts()
    context = {
        "form": form,
        "contract": contract,
        "digest": actions.definition_digest(own) if is_overtaken else None,
        "is_own": is_own,
        "is_changed": bool(own),
        "is_in_use": is_own and actions.is_kind_in_use(space, kind),
    }
    return render_settings(request, actor, space, "team/contract.html", "kinds", context)


@screen
@require_POST
def remove_contract(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space, kind = get_space(actor, slug), request.POST.get("kind", "")
    with errors_as_messages(request):
        actions.remove_contract(actor=actor, space=space, kind=kind)
        is_builtin = kind in builtin_contracts()
        messages.success(
            request, "The built-in contract is back." if is_builtin else "The kind is removed."
        )
    return redirect("kinds", space.slug)
