import hashlib
import json


def digest(value: object) -> str:
    """Stands for some JSON in a table that must hold no text."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def short_digest(value: object) -> str:
    """For telling whether something changed, where thousands are kept."""
    return digest(value)[:16]
