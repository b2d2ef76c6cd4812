"""Why the model could not be used lately, where every process can see it."""

from django.core.cache import cache

from kb.embeddings.embedder import Embedder, ModelUnavailable

# Workers leave the model alone for this long.
_SECONDS_REMEMBERED = 300


def remember_failure(embedder: Embedder, error: ModelUnavailable) -> None:
    cache.set(f"embedding-failure:{embedder.key}", str(error), _SECONDS_REMEMBERED)


def last_failure(embedder: Embedder) -> str:
    return str(cache.get(f"embedding-failure:{embedder.key}", ""))
