import hashlib
from typing import Any

PROCESS_CACHE = "process"


def cache_settings() -> dict[str, Any]:
    return {
        # allauth counts attempts in the default cache, so every process must share it.
        "default": {
            "BACKEND": "django.core.cache.backends.db.DatabaseCache",
            "LOCATION": "kb_cacheentry",
            "KEY_FUNCTION": f"{__name__}.hashed_key",
            # Past this many live entries Django drops some, and with them their counts.
            "OPTIONS": {"MAX_ENTRIES": 100_000},
        },
        PROCESS_CACHE: {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    }


def hashed_key(key: str, prefix: str, version: int) -> str:
    """Keys hold addresses, and can be longer than their column."""
    return hashlib.sha256(f"{prefix}:{version}:{key}".encode(errors="replace")).hexdigest()
