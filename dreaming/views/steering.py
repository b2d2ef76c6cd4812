"""A space's dreaming brief, and the names that are pinned or banned there."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from dreaming.entities.curating import LONGEST_BRIEF, rule_on_name, set_brief, withdraw_ruling
from dreaming.entities.names import MAX_NAME_LENGTH
from dreaming.models import Ruling
from kb.access import Actor, get_space
from kb.models import Space
from kb.views.base import paged, render_in_space, screen
from kb.views.team.forms import errors_on

_RULED = {
    "pin": "“{}” is pinned. It gets a page if two sources say something of it.",
    "ban": "“{}” is banned, and gets no page.",
}


class BriefForm(forms.Form):
    brief = forms.CharField(
        label="What matters to this space",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 5, "maxlength": LONGEST_BRIEF}),
        help_text="Things that it names get a page first, and sentences with its words are quoted "
        "first. A sentence that starts with “Ignore” lists names to leave out.",
    )


class RulingForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    kind = forms.ChoiceField(choices=Ruling.Kind)


@screen
@require_GET
def steering(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    return _show(request, actor, get_space(actor, slug))


@screen
@require_POST
def save_brief(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space, form = get_space(actor, slug), BriefForm(request.POST)
    if form.is_valid():
        with errors_on(form):
            set_brief(actor=actor, space=space, brief=form.cleaned_data["brief"])
            messages.success(request, "The brief is saved, and a dream will apply it.")
            return redirect("steering", space.slug)
    return _show(request, actor, space, brief_form=form)


@screen
@require_POST
def rule(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space, form = get_space(actor, slug), RulingForm(request.POST)
    if "withdraw" in request.POST:
        withdraw_ruling(actor=actor, space=space, ruling_id=request.POST["withdraw"])
        messages.success(request, "Taken back.")
        return redirect("steering", space.slug)
    if form.is_valid():
        with errors_on(form):
            ruling = rule_on_name(actor=actor, space=space, **form.cleaned_data)
            messages.success(request, _RULED[ruling.kind].format(ruling.name))
            return redirect("steering", space.slug)
    return _show(request, actor, space, ruling_form=form)


def _show(request: HttpRequest, actor: Actor, space: Space, **refused: forms.Form) -> HttpResponse:
    rulings = Ruling.objects.visible_to(actor).filter(space=space).select_related("author")
    context = {
        "brief_form": BriefForm(initial={"brief": space.dreaming_brief}),
        "ruling_form": RulingForm(),
        "rows": paged(request, rulings.order_by("-created_at")),
        **refused,
    }
    template, status = "dreaming/steering.html", 400 if refused else 200
    return render_in_space(
        request, actor, space, template, context, section="entities", status=status
    )
