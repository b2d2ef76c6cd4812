"""Which embedding model to use, from the environment."""

from typing import Any

from config.environment import setting
from config.errors import StartupError
from config.home import cache_folder

_PROVIDERS = ("local", "openai", "off")


def embedding_settings() -> dict[str, Any]:
    provider = setting("LOREWELL_EMBEDDINGS").lower() or "local"
    if provider not in _PROVIDERS:
        raise StartupError(
            f"LOREWELL_EMBEDDINGS is {provider!r}; use one of {', '.join(_PROVIDERS)}."
        )
    own_url = setting("LOREWELL_EMBEDDINGS_BASE_URL")
    chosen = {
        "provider": provider,
        "model": setting("LOREWELL_EMBEDDINGS_MODEL"),
        "base_url": own_url or setting("LOREWELL_LLM_BASE_URL"),
        # The language model's key goes only to the language model's server.
        "api_key": setting("LOREWELL_EMBEDDINGS_API_KEY")
        or ("" if own_url else setting("LOREWELL_LLM_API_KEY")),
        "cache": cache_folder() / "models",
    }
    if provider == "openai" and not (chosen["base_url"] and chosen["model"]):
        raise StartupError(
            "LOREWELL_EMBEDDINGS=openai needs LOREWELL_EMBEDDINGS_BASE_URL and "
            "LOREWELL_EMBEDDINGS_MODEL."
        )
    return chosen
