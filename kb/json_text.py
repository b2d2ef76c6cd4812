"""Plain values, written out as JSON."""

import hashlib
import json


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def text_or_json(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def json_digest(value: object) -> str:
    """The same whatever the order of keys. Digests are stored, so the spelling must not change."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
