"""A person's own account."""

from allauth.core import ratelimit
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from kb.access import Actor
from kb.actions.accounts import rename_account, require_person
from kb.actions.passwords import change_password
from kb.errors import InvalidInput
from kb.views.base import screen
from kb.views.team.accounts import provider_name
from kb.views.team.forms import errors_on, name_field, new_password_field, posted


class NameForm(forms.Form):
    name = name_field()


class PasswordForm(forms.Form):
    current = forms.CharField(
        label="Current password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    new = new_password_field("New password")


@screen
def profile(request: HttpRequest, actor: Actor) -> HttpResponse:
    user = require_person(actor, "see an account")
    is_password = "current" in request.POST
    name_form = NameForm(None if is_password else posted(request), initial={"name": user.name})
    password_form = PasswordForm(request.POST if is_password else None)
    if name_form.is_valid():
        with errors_on(name_form, "name"):
            rename_account(actor=actor, **name_form.cleaned_data)
            messages.success(request, "Your name is saved.")
            return redirect("profile")
    if password_form.is_valid():
        with errors_on(password_form, "current"):
            if not ratelimit.consume(request, action="change_password"):
                raise InvalidInput("Too many attempts. Try again in five minutes.")
            change_password(actor=actor, **password_form.cleaned_data)
            update_session_auth_hash(request, user)
            messages.success(
                request, "Your password is changed, and your other sessions have ended."
            )
            return redirect("profile")
    context = {
        "tab": "profile",
        "name_form": name_form,
        "password_form": password_form,
        "provider": provider_name(),
        "is_linked": user.identities.filter(issuer=settings.LOREWELL_OIDC_ISSUER).exists(),
        "memberships": user.memberships.select_related("space").order_by("space__name"),
    }
    return render(request, "team/profile.html", context)
