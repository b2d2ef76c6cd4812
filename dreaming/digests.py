import hashlib
import json


def digest(value: object) -> str:
    """Stands for some JSON in a table that must hold no text."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
