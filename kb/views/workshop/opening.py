from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from kb.access import Actor, get_space, require_role
from kb.actions.workshop import open_item
from kb.content import LONGEST_DESCRIPTION, LONGEST_TITLE, Content
from kb.contracts.definitions import contract_for
from kb.errors import InvalidInput
from kb.models import Role, User
from kb.views.base import render_in_space, screen
from kb.views.workshop.fields import DateField, TextField
from kb.workshop.items import KIND, default_expiry
from kb.workshop.listing import possible_owners

_TYPES = [("task", "Task"), ("question", "Question"), ("experiment", "Experiment")]


class ItemForm(forms.Form):
    title = forms.CharField(max_length=LONGEST_TITLE, widget=forms.TextInput({"autofocus": True}))
    goal = forms.CharField(
        required=False, max_length=LONGEST_DESCRIPTION, help_text="What it is for, in a sentence."
    )
    closes_when = forms.CharField(
        required=False, max_length=LONGEST_DESCRIPTION, help_text="How you will know it is done."
    )
    type = forms.ChoiceField(choices=_TYPES)
    expires = DateField(help_text="After this day it leaves search. Its owner is warned first.")
    body = TextField(
        label="Notes",
        rows=6,
        required=False,
        help_text="Markdown. Keep what you try here: it becomes the episode.",
    )

    def __init__(self, *arguments: Any, owners: list[User], **options: Any) -> None:
        super().__init__(*arguments, **options)
        by_id = {str(user.pk): user for user in owners}
        choices = [(key, user.name) for key, user in by_id.items()]
        self.fields["owner"] = forms.TypedChoiceField(choices=choices, coerce=by_id.get)

    def clean_expires(self) -> str:
        if self.cleaned_data["expires"] < timezone.localdate():
            raise forms.ValidationError("Choose today or a later day.")
        return str(self.cleaned_data["expires"].isoformat())

    def content(self) -> Content:
        data = self.cleaned_data
        fields = {name: data[name] for name in ("type", "goal", "closes_when", "expires")}
        return Content(title=data["title"], body=data["body"], fields=fields)


@screen
@require_http_methods(["GET", "POST"])
def new_item(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    require_role(actor, space.pk, Role.CONTRIBUTOR, "use the workshop")
    contract = contract_for(space.pk, KIND)
    initial = {
        "title": request.GET.get("title", ""),
        "body": contract.template,
        "owner": request.user.pk,
        "expires": default_expiry(),
    }
    data = request.POST if request.method == "POST" else None
    form = ItemForm(data, initial=initial, owners=possible_owners(actor, space.pk))
    if form.is_valid():
        try:
            owner = form.cleaned_data["owner"]
            return redirect(
                open_item(actor=actor, space=space, content=form.content(), owner=owner)
            )
        except InvalidInput as error:
            form.add_error(None, str(error))
    return render_in_space(
        request,
        actor,
        space,
        "workshop/new.html",
        {"form": form, "contract": contract},
        section="workshop",
        status=422 if form.errors else 200,
    )
