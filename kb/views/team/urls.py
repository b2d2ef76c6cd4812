from allauth.account import views as allauth
from django.urls import path

from kb.views.team import (
    accounts,
    contracts,
    general,
    joining,
    members,
    oidc,
    passwords,
    people,
    profile,
    tokens,
)

# allauth's own URLs are left out, as their views change accounts without the actions.
urlpatterns = [
    path("setup/<str:secret>", accounts.set_up, name="setup"),
    path("join/<str:secret>", joining.join, name="join"),
    path("accounts/login/", accounts.SignInView.as_view(), name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/oidc/start", oidc.start, name="oidc-start"),
    path("accounts/oidc/callback", oidc.callback, name="oidc-callback"),
    path("accounts/password", passwords.forgotten, name="forgotten-password"),
    path("accounts/password/<str:secret>", passwords.set_password, name="set-password"),
    path("accounts/profile", profile.profile, name="profile"),
    path("accounts/tokens", tokens.own_tokens, name="tokens"),
    path("accounts/tokens/revoke", tokens.revoke_own, name="revoke-token"),
    path("accounts/people", people.people, name="people"),
    path("s/<str:slug>/settings", members.members, name="space-settings"),
    path("s/<str:slug>/settings/member", members.change_member, name="change-member"),
    path("s/<str:slug>/settings/leave", members.leave, name="leave-space"),
    path("s/<str:slug>/settings/invitations", members.invite, name="invitations"),
    path("s/<str:slug>/settings/invitations/revoke", members.revoke, name="revoke-invitation"),
    path("s/<str:slug>/settings/tokens", tokens.space_tokens, name="space-tokens"),
    path("s/<str:slug>/settings/general", general.general, name="space-general"),
    path("s/<str:slug>/settings/kinds", contracts.kinds, name="kinds"),
    path("s/<str:slug>/settings/contract", contracts.edit_contract, name="contract"),
    path(
        "s/<str:slug>/settings/contract/remove", contracts.remove_contract, name="remove-contract"
    ),
]
