"""Vendors' token formats, from the maintained rules that Kingfisher bundles.

Only its scanner is used. That runs in this process and never checks a token with its vendor.
"""

import re
import threading
from collections.abc import Iterator
from functools import cache

from kingfisher_sdk import Finding, Scanner

from kb.scrubbing.secret import Secret
from kb.scrubbing.values import is_hash_or_uuid, is_placeholder

# Some rules are quadratic in the length of their input, so it is read in overlapping windows.
WINDOW = 16_384
OVERLAP = 4_096

# These report public identifiers, or more than the secret. Our own rules cover the latter.
IGNORED_RULES = re.compile(
    r"-(?:id|name|username|host|domain|repository|pub-key|pub-api-key|public-key)$"
    r"|(?<!sensitive)-url$|^polymarket-address|^private-key|^curl-auth-user|credential-uri"
    r"|connection-string|^kubernetes-secret-yaml"
)
# Many rules want a space or a quote after a token, and would miss one that ends a sentence.
PROSE_PUNCTUATION = re.compile(rb"[)\]}<>,*&|!?]|[.:](?![\w/+-])")
NAMED_AS_CREDENTIAL = re.compile(r"""(?i)(?:key|token|secret)["']?\s*[:=]\s*["']?$""")
_LOADING = threading.Lock()


def find_catalogued_secrets(text: str) -> Iterator[Secret]:
    # One byte a character keeps offsets true; a NUL would make the scanner guess UTF-16.
    data = text.encode("ascii", "replace").replace(b"\0", b" ")
    for offset in range(0, len(data), WINDOW):
        window = data[offset : offset + WINDOW + OVERLAP]
        for view in (window, PROSE_PUNCTUATION.sub(b" ", window)):
            found = (_locate(finding, offset) for finding in _scanner().scan(view))
            yield from sorted(secret for secret in found if _is_secret(text, secret))


def load_in_background() -> None:
    """Loading the rules takes seconds the first time, and leaves Python free meanwhile."""
    threading.Thread(target=_scanner).start()


def _scanner() -> Scanner:
    with _LOADING:
        return _loaded_scanner()


@cache
def _loaded_scanner() -> Scanner:
    return Scanner()


def _locate(finding: Finding, offset: int) -> Secret:
    name = re.sub(r"^betterleaks\.|^veles\.secrets/|\.\d+$", "", finding.rule_id)
    location = finding.location
    return Secret(
        offset + location["start_offset"],
        offset + location["end_offset"],
        re.sub(r"[^a-z0-9]+", "-", name.lower()),
    )


def _is_secret(text: str, secret: Secret) -> bool:
    value = text[secret.start : secret.end]
    if (
        IGNORED_RULES.search(secret.rule)
        or is_placeholder(value)
        or re.search(r"""[\s"']""", value)
    ):
        return False
    if is_hash_or_uuid(value):
        return bool(NAMED_AS_CREDENTIAL.search(text[max(0, secret.start - 20) : secret.start]))
    return True
