"""The OpenID Connect provider, where there is one."""

from typing import Any

from config.environment import listed, setting, split_url
from config.errors import StartupError

_DISCOVERY_PATH = "/.well-known/openid-configuration"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def oidc_issuer() -> str:
    issuer = setting("LOREWELL_OIDC_ISSUER").rstrip("/").removesuffix(_DISCOVERY_PATH)
    if not issuer:
        return ""
    url = split_url(issuer)
    # TLS is all that vouches for the tokens that the provider hands over.
    if not url or not (
        url.scheme == "https" or (url.scheme == "http" and url.hostname in _LOOPBACK)
    ):
        raise StartupError("LOREWELL_OIDC_ISSUER must be an https:// address, or one on loopback.")
    if not setting("LOREWELL_OIDC_CLIENT_ID"):
        raise StartupError("LOREWELL_OIDC_ISSUER needs LOREWELL_OIDC_CLIENT_ID.")
    return issuer


def oidc_name() -> str:
    return setting("LOREWELL_OIDC_NAME") or "single sign-on"


def oidc_domains() -> list[str]:
    return [domain.lower().removeprefix("@") for domain in listed("LOREWELL_OIDC_DOMAINS")]


def allauth_providers() -> dict[str, Any]:
    if not (issuer := oidc_issuer()):
        return {}
    app = {
        "provider_id": "oidc",
        "name": oidc_name(),
        "client_id": setting("LOREWELL_OIDC_CLIENT_ID"),
        "secret": setting("LOREWELL_OIDC_CLIENT_SECRET"),
        "settings": {"server_url": issuer + _DISCOVERY_PATH, "oauth_pkce_enabled": True},
    }
    return {"openid_connect": {"APPS": [app]}}
