"""The optional language model, from the environment."""

import re
from typing import Any

from config.environment import listed, setting, split_url, whole_number
from config.errors import StartupError

_OPENAI = "https://api.openai.com/v1"


def language_model_settings() -> dict[str, Any]:
    """`model` is empty on a site without one."""
    api_key = setting("LOREWELL_LLM_API_KEY")
    if not (api_key.isascii() and api_key.isprintable()):
        raise StartupError("LOREWELL_LLM_API_KEY has a character that no key has. Copy it again.")
    # The wiki's text leaves the site only for a host that was named, or whose key was given.
    base_url = _base_url() or (_OPENAI if api_key else "")
    model = setting("LOREWELL_LLM_MODEL") if base_url else ""
    if base_url and not model and setting("LOREWELL_EMBEDDINGS").lower() != "openai":
        raise StartupError("Set LOREWELL_LLM_MODEL to the name of the language model to use.")
    return {
        "base_url": base_url,
        "model": model,
        "api_key": api_key,
        "daily_tokens": whole_number("LOREWELL_LLM_DAILY_TOKENS", 1_000_000, least=0),
        "timeout": whole_number("LOREWELL_LLM_TIMEOUT", 60, least=1),
    }


def tested_models() -> list[str]:
    """Other models on the same server, with which rules are tested."""
    return listed("LOREWELL_LLM_TESTED_MODELS")


def language_model_price() -> float | None:
    """US dollars for a million tokens, if the site has said."""
    if not (text := setting("LOREWELL_LLM_PRICE")):
        return None
    if not re.fullmatch(r"\$?[0-9]{0,6}\.?[0-9]{1,6}", text):
        raise StartupError("LOREWELL_LLM_PRICE must be dollars for a million tokens, such as 0.60.")
    return float(text.removeprefix("$"))


def _base_url() -> str:
    if not (text := setting("LOREWELL_LLM_BASE_URL")):
        return ""
    url = split_url(text)
    is_plain = text.isascii() and text.isprintable() and not set(text) & set("@?#")
    if not (url and url.scheme in ("http", "https") and is_plain):
        # Without the value, which may hold a password.
        raise StartupError(
            "LOREWELL_LLM_BASE_URL must look like http://localhost:8080/v1. "
            "A key goes in LOREWELL_LLM_API_KEY."
        )
    return text.rstrip("/").removesuffix("/chat/completions")
