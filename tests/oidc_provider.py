"""A real OpenID Connect provider on loopback."""

from contextlib import contextmanager

from oidc_provider_mock import User, run_server_in_thread

PEOPLE = {
    "member": {"email": "Member@example.com", "email_verified": True},
    "impostor": {"email": "member@example.com", "email_verified": False},
    "colleague": {"email": "colleague@example.org", "email_verified": True, "name": "Colleague"},
    "guest": {"email": "guest@example.net", "email_verified": True, "name": "Guest"},
}


@contextmanager
def oidc_provider(**options):
    """Yields the settings that point a site at it."""
    users = [User(sub=sub, claims=claims) for sub, claims in PEOPLE.items()]
    with run_server_in_thread(user_claims=users, **options) as server:
        yield {
            "LOREWELL_OIDC_ISSUER": f"http://localhost:{server.server_port}",
            "LOREWELL_OIDC_CLIENT_ID": "lorewell",
            "LOREWELL_OIDC_CLIENT_SECRET": "the client's secret",
            "LOREWELL_OIDC_NAME": "Example ID",
            "LOREWELL_OIDC_DOMAINS": "@Example.org",
        }
