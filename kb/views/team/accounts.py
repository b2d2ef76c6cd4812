from allauth.account.adapter import DefaultAccountAdapter
from django import forms
from django.contrib.auth import login
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from kb.actions.accounts import create_first_admin, require_setup_link
from kb.errors import NotFound
from kb.views import errors


class ClosedSignupAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def add_message(self, *args: object, **kwargs: object) -> None:
        """Being signed in or out shows on the screen without an announcement."""


class NewAccountForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=150)
    email = forms.EmailField(label="E-mail address", max_length=254)
    password = forms.CharField(
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[validate_password],
        help_text="At least 8 characters.",
    )


def set_up(request: HttpRequest, secret: str) -> HttpResponse:
    form = NewAccountForm(request.POST if request.method == "POST" else None)
    try:
        require_setup_link(secret)
        if form.is_valid():
            login(request, create_first_admin(secret=secret, **form.cleaned_data))
            return redirect("home")
    except NotFound as error:
        return errors.refused(request, error, 404)
    return render(request, "account/setup.html", {"form": form})
