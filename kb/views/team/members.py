"""A space's members and invitations."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from kb.access import Actor, get_space, get_visible, require_role
from kb.actions import invitations
from kb.actions.memberships import leave_space, set_membership
from kb.actions.people import people_for
from kb.addresses import public_link
from kb.errors import InvalidInput
from kb.models import Invitation, Role, Space
from kb.views.base import paged, screen, whole_number
from kb.views.team.forms import (
    ROLE_ABILITIES,
    email_field,
    errors_as_messages,
    errors_on,
    posted,
    role_field,
)
from kb.views.team.frames import render_settings

_LIVES = [(1, "In a day"), (7, "In 7 days"), (invitations.MOST_DAYS, "In 30 days")]
_ROLES = {str(role.value): role for role in Role}


class InvitationForm(forms.Form):
    note = forms.CharField(
        label="Who it is for", required=False, max_length=invitations.LONGEST_NOTE
    )
    role = role_field(Role.EDITOR)
    most_uses = forms.IntegerField(
        label="People it admits", initial=1, min_value=1, max_value=invitations.MOST_USES
    )
    days = forms.TypedChoiceField(label="Expires", choices=_LIVES, coerce=int, initial=7)


class AdditionForm(forms.Form):
    email = email_field()
    role = role_field(Role.EDITOR)


@screen
def members(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    form = AdditionForm(posted(request))
    if form.is_valid():
        with errors_on(form, "email"):
            messages.success(request, _add(actor, space, **form.cleaned_data))
            return redirect("space-settings", space.slug)
    memberships = space.memberships.select_related("user").order_by("-role", "user__name", "pk")
    context = {
        "rows": paged(request, memberships),
        "roles": ROLE_ABILITIES,
        "form": form,
        "is_member": memberships.filter(user=actor.user).exists(),
    }
    return render_settings(request, actor, space, "team/members.html", "members", context)


def _add(actor: Actor, space: Space, *, email: str, role: Role) -> str:
    user = people_for(actor).filter(email=email.lower()).first()
    if user is None:
        raise InvalidInput("No account has this address. Invite them by link instead.")
    set_membership(actor=actor, space=space, user=user, role=role)
    return f"{user.name} has the {role.label.lower()} role."


@screen
@require_POST
def change_member(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    require_role(actor, space.pk, Role.MAINTAINER, "manage members")
    user_id = whole_number(request.POST.get("member"), "member")
    user = get_visible(space.memberships.all(), "member", user_id=user_id).user
    with errors_as_messages(request):
        if "remove" in request.POST:
            set_membership(actor=actor, space=space, user=user, role=None)
            messages.success(request, f"{user.name} is no longer a member.")
            if user == actor.user:
                return redirect("home")
        elif role := _ROLES.get(request.POST.get("role", "")):
            set_membership(actor=actor, space=space, user=user, role=role)
            messages.success(request, f"{user.name} has the {role.label.lower()} role.")
        else:
            raise InvalidInput("There is no such role.")
    return redirect("space-settings", space.slug)


@screen
@require_POST
def leave(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    with errors_as_messages(request):
        leave_space(actor=actor, space=space)
        messages.success(request, f"You have left {space.name}.")
        return redirect("home")
    return redirect("space-settings", space.slug)


@screen
@never_cache
def invite(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    require_role(actor, space.pk, Role.MAINTAINER, "invite people")
    form, link = InvitationForm(posted(request)), None
    if form.is_valid():
        with errors_on(form):
            path = invitations.issue_invitation(actor=actor, space=space, **form.cleaned_data)
            form, link = InvitationForm(), public_link(path, request)
    usable = Invitation.objects.visible_to(actor).usable().filter(space=space)
    rows = paged(request, usable.select_related("issuer").order_by("-created_at"))
    context = {"form": form, "link": link, "rows": rows}
    return render_settings(request, actor, space, "team/invitations.html", "invitations", context)


@screen
@require_POST
def revoke(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    invitation_id = request.POST.get("invitation", "")
    invitations.revoke_invitation(actor=actor, space=space, invitation_id=invitation_id)
    messages.success(request, "The invitation is revoked.")
    return redirect("invitations", space.slug)
