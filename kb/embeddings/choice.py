"""The site's embedding model."""

from functools import cache
from pathlib import Path

from django.conf import settings

from kb.embeddings.embedder import Embedder
from kb.embeddings.endpoint import EndpointEmbedder
from kb.embeddings.local import LocalEmbedder


def current_embedder() -> Embedder | None:
    """None where embeddings are switched off. The model itself loads on first use."""
    return _embedder(**settings.LOREWELL_EMBEDDINGS)


@cache
def _embedder(
    *, provider: str, model: str, base_url: str, api_key: str, cache: Path
) -> Embedder | None:
    if provider == "openai":
        return EndpointEmbedder(model, base_url, api_key)
    return LocalEmbedder(model, cache) if provider == "local" else None
