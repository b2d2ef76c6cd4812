"""How commands hand over a link that sets a password."""

from typing import Any

from django.conf import settings

from kb.access import Actor
from kb.actions.passwords import issue_password_link
from kb.addresses import public_link
from kb.models import User


def link_for(actor: Actor, user: User) -> dict[str, Any]:
    path = issue_password_link(actor=actor, user_id=user.pk)
    return {"email": user.email, "link": public_link(path), "path": path}


def describe_link(result: dict[str, Any]) -> str:
    lines = ["Set its password at this link, which works once, within 24 hours:", result["link"]]
    if not settings.LOREWELL_URL:
        lines.append("If the site is at another address, put that in its place.")
    return "\n".join(lines)
