"""Accounts on a running site, for tests that are not about getting one."""

from functools import cache

from django.contrib.auth.hashers import PBKDF2PasswordHasher

PASSWORD = "a long and unusual password"


@cache
def _hashed_password():
    """Hashing is slow on purpose."""
    hasher = PBKDF2PasswordHasher()
    return hasher.encode(PASSWORD, hasher.salt())


def add_members(site, space, **roles):
    """Each keyword becomes the name of an account with that role, creating the space if need be."""
    site.python(f"""
from kb.models import Membership, Role, Space, User
space, _ = Space.objects.get_or_create(slug={space!r}, defaults={{"name": {space.title()!r}}})
for name, role in {roles!r}.items():
    user = User(name=name.title(), email=name + "@example.com")
    user.password = {_hashed_password()!r}
    user.save()
    Membership.objects.create(space=space, user=user, role=Role[role.upper()])
""")


def sign_in(tab, server, name):
    tab.goto(f"{server.url}/accounts/login/")
    tab.locator("[name=login]").fill(f"{name}@example.com")
    tab.locator("[name=password]").fill(PASSWORD)
    tab.get_by_role("button", name="Sign in", exact=True).click()
    tab.wait_for_url(lambda url: "/accounts/login" not in url)
    return tab
