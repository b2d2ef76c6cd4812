"""Secrets known only by the name they are given: `password = ...`, `API_KEY=...`."""

import re
from collections.abc import Iterator

from kb.scrubbing.secret import Secret
from kb.scrubbing.values import CAMEL_CASE, is_hash_or_uuid, is_placeholder, looks_generated

NAME = re.compile(
    r"pass(?:word|wd|phrase)|[_-]pass\b|pwd|secret|token|credentials?|key(?:_base)?|_auth",
    re.IGNORECASE | re.ASCII,
)
VALUE = re.compile(
    r"""(?x)
    [\\"'`\]*]{0,3}
    (?P<operator>[ \t]{0,40}(?::\ ?str\ ?=|:=|=>|=(?!=)|:(?!:)|\|)|>|\ is\ |\ (?=\S))
    (?:\*\*(?=\ ))?[ \t]{0,40}
    (?: (?P<quote>\\?["'`])(?P<quoted>(?>(?!(?P=quote))(?:\\.|[^\n\\])){1,4096}+)(?P=quote)
      | (?P<bare>(?>(?!&(?:nbsp;|quot;|(?:amp;)?\w{1,40}=)|[;,]\w{1,40}(?:\ \w{1,9})?[=:])
                    [^\s"'`<>\\|]){1,4096}+) )
    """
)
QUALIFIER = re.compile(r"[\w.-]*[ ]?\Z", re.ASCII)
CREDENTIAL_QUALIFIER = re.compile(
    r"(?:api|access|secret|private|auth|bearer|refresh|session|signing|encryption|master"
    r"|account|app|client|license|subscription|service|admin|bot)[-_ ]?$",
    re.IGNORECASE,
)
HARMLESS_QUALIFIER = re.compile(
    r"(?:public|pub|publishable|cache|idempotency|primary|foreign|partition|sort|object|s3"
    r"|page|next|continuation|sync|gpg|host)[-_ ]?$",
    re.IGNORECASE,
)
LOCATION = re.compile(r"[a-z][a-z0-9+]*://|arn:|[.~]{0,2}/[a-z_.-]+(?:/|$)|[A-Z]:\\")
CODE = re.compile(
    r"=?[A-Za-z_]\w*+(?>(?:\.|->|::)[A-Za-z_]\w*+)*+[(\[](?:[\w.,=(\[\])-]*)$"
    r"|[A-Za-z_]\w*+(?>(?:\.|->|::)[A-Za-z_]\w*+)++$"
)
IDENTIFIER = re.compile(r"[a-z]+\d*(?:[_/-][a-z]+\d{0,2})+|[A-Z]+\d*(?:_[A-Z]+\d{0,2})+")
LETTER_AND_MORE = re.compile(r"(?=.*[^\W\d_]).*(?:\d|[!@#$%^&*+=~?].)")
TRAILING_PUNCTUATION = ".,;:)]}*"


def find_assigned_secrets(text: str) -> Iterator[Secret]:
    position = 0
    while name := NAME.search(text, position):
        position = name.end()
        match = VALUE.match(text, position)
        if match is None:
            continue
        value = match["quoted"] or match["bare"].rstrip(TRAILING_PUNCTUATION)
        start = match.start("quoted" if match["quoted"] else "bare")
        if rule := _judge(_qualifier(text, name.start()), name[0], match, value):
            position = start + len(value)
            yield Secret(start, position, rule)
        elif len(value) > 200:
            # Reading a long value again for each name inside it would be slow.
            position = max(position, start + len(value) - 200)


def _qualifier(text: str, end: int) -> str:
    """What comes before the telling word: `DB_` in `DB_PASSWORD`."""
    match = QUALIFIER.search(text, max(0, end - 40), end)
    return match[0] if match else ""


def _judge(qualifier: str, word: str, match: re.Match[str], value: str) -> str | None:
    if len(value) < 6 or is_placeholder(value) or LOCATION.match(value):
        return None
    if match["operator"] == " " and not qualifier.startswith("--"):
        return None
    if match["bare"] and CODE.match(value) and not _has_generated_part(value):
        return None
    if "pass" in word.lower() or word.lower() == "pwd":
        return "password" if _is_password(qualifier + word, match, value) else None
    return "credential" if _is_credential(qualifier, word, value) else None


def _has_generated_part(value: str) -> bool:
    return any(len(part) >= 16 and looks_generated(part) for part in re.split(r"[\W_]", value))


def _is_password(name: str, match: re.Match[str], value: str) -> bool:
    operator = match["operator"]
    if operator == "=" and name.split()[-1].isupper():
        return not (value.isupper() and IDENTIFIER.fullmatch(value))
    if match["quoted"] and "=" in operator and match["quote"] != "`":
        return not re.search(r"(?i)password\b|^[\s,)+]", value) and not (
            value.isupper() and IDENTIFIER.fullmatch(value)
        )
    if " " in value or IDENTIFIER.fullmatch(value):
        return False
    if operator.strip() in {"|", "is"} and not re.search(r"\d", value):
        return False
    return bool(LETTER_AND_MORE.match(value)) or looks_generated(value)


def _is_credential(qualifier: str, word: str, value: str) -> bool:
    if " " in value or not value.isascii() or HARMLESS_QUALIFIER.search(qualifier):
        return False
    is_variable = qualifier.endswith("_") and (qualifier + word).isupper()
    if word.lower() == "secret" or CREDENTIAL_QUALIFIER.search(qualifier):
        return _is_opaque(value)
    if word.lower() == "key":
        return is_variable and len(value) >= 20 and looks_generated(value)
    if is_hash_or_uuid(value):
        return qualifier.endswith("_")
    return len(value) >= 16 and looks_generated(value)


def _is_opaque(value: str) -> bool:
    if len(value) < 8 or IDENTIFIER.fullmatch(value) or CAMEL_CASE.fullmatch(value):
        return False
    return looks_generated(value) or bool(LETTER_AND_MORE.match(value))
