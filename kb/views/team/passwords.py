"""A forgotten password."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from kb.actions.passwords import find_password_link, request_password_link, reset_password
from kb.addresses import public_link
from kb.errors import NotFound
from kb.views import errors
from kb.views.team.accounts import start_session
from kb.views.team.forms import EmailForm, errors_on, new_password_field, posted
from kb.views.team.mail import limit_mail_to, send_message, sends_mail


class NewPasswordForm(forms.Form):
    password = new_password_field("New password")


def forgotten(request: HttpRequest) -> HttpResponse:
    form = EmailForm(posted(request))
    if sends_mail() and form.is_valid():
        address = form.cleaned_data["email"]
        with errors_on(form):
            limit_mail_to(request, address)
            path = request_password_link(email=address)
            # An unknown address gets a message too, so no delay or failure tells the two apart.
            context: dict[str, object] = {
                "link": path and public_link(path),
                "site": public_link("/"),
            }
            send_message(address, "Your Lorewell password", "account/mail/password.txt", context)
            return render(request, "account/mail_sent.html", {"address": address})
    return render(request, "account/forgotten.html", {"form": form, "sends_mail": sends_mail()})


@never_cache
def set_password(request: HttpRequest, secret: str) -> HttpResponse:
    form = NewPasswordForm(posted(request))
    try:
        link = find_password_link(secret)
        if form.is_valid():
            start_session(request, reset_password(secret=secret, **form.cleaned_data), "reset link")
            messages.success(request, "Your password is set, and your other sessions have ended.")
            return redirect("home")
    except NotFound as error:
        return errors.refused(request, error, 404)
    return render(request, "account/set_password.html", {"form": form, "link": link})
