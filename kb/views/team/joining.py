"""What opening an invitation's link leads to."""

from datetime import timedelta
from typing import Any

from allauth.core import ratelimit
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from kb.access import Actor
from kb.actions.accounts import AddressTaken
from kb.actions.invitations import accept_invitation, find_invitation, join_as_new_person
from kb.addresses import public_link
from kb.errors import InvalidInput, NotFound
from kb.models import Invitation, Space, User
from kb.views import errors
from kb.views.team.accounts import provider_name, start_session
from kb.views.team.forms import EmailForm, NewAccountForm, errors_on, posted
from kb.views.team.mail import limit_mail_to, send_message, sends_mail

_PROOF_LIFE = timedelta(hours=24)


@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        invitation = find_invitation(secret)
        if isinstance(request.user, User):
            return _join_signed_in(request, Actor(request.user), invitation, secret)
        proven = _proven_address(request, invitation)
        if sends_mail() and not proven:
            return _ask_for_address(request, invitation)
        return _join_as_new(request, invitation, secret, proven)
    except NotFound as error:
        return errors.refused(request, error, 404)


def welcome(request: HttpRequest, space: Space) -> HttpResponse:
    messages.success(request, f"Welcome to {space.name}.")
    return redirect(space)


def _join_signed_in(
    request: HttpRequest, actor: Actor, invitation: Invitation, secret: str
) -> HttpResponse:
    if request.method == "POST":
        return welcome(request, accept_invitation(actor=actor, secret=secret))
    held = invitation.space.memberships.filter(user=actor.user, role__gte=invitation.role)
    return _show(request, invitation, {"is_member": held.exists()})


def _ask_for_address(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    """Only the address's owner goes on, and so only they learn whether it has an account."""
    form = EmailForm(posted(request))
    if form.is_valid():
        address = form.cleaned_data["email"]
        with errors_on(form):
            limit_mail_to(request, address)
            proof = signing.dumps(address, salt=_salt(invitation))
            link = public_link(f"{request.path}?proof={proof}")
            context: dict[str, object] = {"link": link, "space": invitation.space}
            send_message(address, "Your Lorewell invitation", "account/mail/join.txt", context)
            return render(request, "account/mail_sent.html", {"address": address})
    context = {"form": form, "asks_for_address": True, "is_stale": "proof" in request.GET}
    return _show(request, invitation, context)


def _join_as_new(
    request: HttpRequest, invitation: Invitation, secret: str, proven: str | None
) -> HttpResponse:
    form = NewAccountForm(posted(request), initial={"email": proven})
    form.fields["email"].disabled = proven is not None
    # Without mail, a taken address has to be refused to whoever typed it. The count is the
    # issuer's, so that a maintainer cannot test addresses with one new link after another.
    count = {"action": "address_taken", "key": str(invitation.issuer_id)}
    if form.is_valid():
        with errors_on(form):
            if not proven and not ratelimit.consume(request, dry_run=True, **count):
                raise InvalidInput(
                    "Too many addresses have been refused. Try tomorrow, or ask another "
                    "maintainer for a link."
                )
            try:
                user, space = join_as_new_person(
                    secret=secret, is_email_confirmed=bool(proven), **form.cleaned_data
                )
            except AddressTaken as error:
                ratelimit.consume(request, **count)
                raise InvalidInput(f"{error} If you have an account, sign in to join.") from None
            start_session(request, user, "invitation")
            return welcome(request, space)
    return _show(request, invitation, {"form": form})


def _proven_address(request: HttpRequest, invitation: Invitation) -> str | None:
    try:
        proof = request.GET.get("proof", "")
        return str(signing.loads(proof, salt=_salt(invitation), max_age=_PROOF_LIFE))
    except signing.BadSignature:
        return None


def _salt(invitation: Invitation) -> str:
    return f"join:{invitation.pk}"


def _show(request: HttpRequest, invitation: Invitation, context: dict[str, Any]) -> HttpResponse:
    shared = {"invitation": invitation, "provider": provider_name()}
    return render(request, "account/join.html", shared | context)
