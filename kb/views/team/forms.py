"""Fields and steps that the team's forms share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.contrib import messages
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, QueryDict

from kb.actions.accounts import LONGEST_EMAIL, LONGEST_NAME
from kb.errors import InvalidInput
from kb.models import Role

ROLE_ABILITIES = {
    Role.READER: "Reads and searches.",
    Role.CONTRIBUTOR: "Also comments, proposes and uses the workshop.",
    Role.EDITOR: "Also writes the library and imports.",
    Role.MAINTAINER: "Also approves what steers agents, and manages members and contracts.",
}


def name_field() -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "name"})
    return forms.CharField(label="Your name", max_length=LONGEST_NAME, widget=widget)


def email_field() -> forms.EmailField:
    widget = forms.EmailInput({"autocomplete": "email"})
    return forms.EmailField(label="E-mail address", max_length=LONGEST_EMAIL, widget=widget)


def new_password_field(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[validate_password],
        help_text="At least 8 characters.",
    )


def role_field(initial: Role) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        choices=Role.choices, coerce=lambda value: Role(int(value)), initial=initial
    )


class EmailForm(forms.Form):
    email = email_field()


class NewAccountForm(forms.Form):
    name = name_field()
    email = email_field()
    password = new_password_field("Password")


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def errors_on(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """An action's refusal comes back on the form, with what was typed."""
    try:
        yield
    except InvalidInput as error:
        form.add_error(field, str(error))


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        messages.error(request, str(error))
