"""Tells a credential from the things that stand where one could: placeholders, hashes, code."""

import re

FILLER = re.compile(
    r"x{6}|X{6}|\*{3}|(?<![A-Za-z0-9])(?i:x{4,}|your|here|placeholder|redacted)(?![A-Za-z0-9])"
)
TEMPLATE = re.compile(
    r"""^(?:
        \$(?:[{(]|[A-Z_][A-Z0-9_]*$|[a-z_]+$|[a-z]+(?:[A-Z][a-z]+)+$|\d$|env:|\w+(?:\.|->))
      | %(?:\w+%$|\(|s$) | [<{\[] | \#\{ | &lt; | [*&!][a-z_-]+$
    ) | \.\.\. | … | • | \$\{ | \{\{ | \{\w*\}""",
    re.VERBOSE,
)
STAND_IN = re.compile(
    r"change[-_ ]?(?:me|it|this)|replace[-_ ]?(?:me|this|with)|^your|example$|^example"
    r"|placeholder|redacted|^(?:dummy|fake|sample|insert|enter)(?![a-z])|^(.)\1*$",
    re.IGNORECASE,
)
GENERIC_WORDS = re.compile(
    r"(?:[-_ ]?(?:my|the|a|some|new|old|db|super|top|user|admin|root|test|api|access|auth"
    r"|pass(?:word|wd|phrase)?|pwd?|secret|token|key|value|name|string|foo|bar"
    r"|none|null|nil|true|false|undefined|empty|hidden|required|optional|todo)){1,4}",
    re.IGNORECASE,
)
HASH_OR_UUID = re.compile(
    r"(?:sha\d+[:-])?(?:[0-9a-f]{32}|[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{128})"
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    re.IGNORECASE,
)
CHANGE_OF_CLASS = re.compile(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")
CAMEL_CASE = re.compile(r"[a-z]*+(?>[A-Z][a-z]{2,}+)++\d*")


def is_filler(value: str) -> bool:
    """A vendor's prefix followed by `xxxx` or `your-key-here`."""
    return FILLER.search(value) is not None


def is_placeholder(value: str) -> bool:
    return bool(
        is_filler(value)
        or TEMPLATE.search(value)
        or STAND_IN.search(value)
        or GENERIC_WORDS.fullmatch(value)
    )


def is_hash_or_uuid(value: str) -> bool:
    return HASH_OR_UUID.fullmatch(value) is not None


def looks_generated(value: str) -> bool:
    """Random strings keep switching between cases and digits; words and slugs do not."""
    changes = len(CHANGE_OF_CLASS.findall(value))
    return changes >= max(3, len(value) // 10) and not CAMEL_CASE.fullmatch(value)
