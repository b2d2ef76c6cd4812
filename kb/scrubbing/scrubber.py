import re
from dataclasses import dataclass, field

from kb.scrubbing.assignments import find_assigned_secrets
from kb.scrubbing.catalogue import find_catalogued_secrets
from kb.scrubbing.secret import Secret
from kb.scrubbing.shapes import find_shaped_secrets

# Letters, digits and hyphens mean nothing to Markdown, YAML, JSON, a URL or a shell.
MARKER_PREFIX = "SCRUBBED-"
MARKER = re.compile(rf"{MARKER_PREFIX}[a-z0-9-]+")

# Removing one secret can expose its neighbour, so the text is read again until it is clean.
MAX_ROUNDS = 5


@dataclass(frozen=True)
class Scrubbed:
    text: str
    rules: tuple[str, ...]
    # What each rule removed, for finding it again in text derived from this. Never store it.
    values: tuple[str, ...] = field(default=(), repr=False, compare=False)


def scrub(text: str) -> Scrubbed:
    """Replace each secret with a marker that names the rule which found it."""
    rules: list[str] = []
    values: list[str] = []
    for _ in range(MAX_ROUNDS):
        secrets = _find_secrets(text)
        if not secrets:
            break
        values.extend(text[secret.start : secret.end] for secret in secrets)
        text = _replace(text, secrets)
        rules.extend(secret.rule for secret in secrets)
    return Scrubbed(text, tuple(rules), tuple(values))


def _find_secrets(text: str) -> list[Secret]:
    # Every rule takes a row of asterisks for a placeholder, so no marker is scrubbed twice.
    masked = MARKER.sub(lambda marker: "*" * len(marker[0]), text)
    return _merge_overlaps(
        [
            *find_shaped_secrets(masked),
            *find_catalogued_secrets(masked),
            *find_assigned_secrets(masked),
        ]
    )


def _merge_overlaps(secrets: list[Secret]) -> list[Secret]:
    """Of rules that start at the same place, the first listed gives its name."""
    merged: list[Secret] = []
    for secret in sorted(secrets, key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, secret.end))
        else:
            merged.append(secret)
    return merged


def _replace(text: str, secrets: list[Secret]) -> str:
    pieces: list[str] = []
    position = 0
    for secret in secrets:
        pieces += [text[position : secret.start], MARKER_PREFIX, secret.rule]
        position = secret.end
    return "".join([*pieces, text[position:]])
