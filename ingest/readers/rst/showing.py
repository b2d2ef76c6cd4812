"""How a cross-reference reads, and where it leads without a project around it."""

import re

from ingest.readers import writing
from ingest.readers.rst.nodes import Reference

OBJECT_ROLES = frozenset(
    "mod func meth class exc data const attr obj deco type member var macro struct union enum "  # noqa: SIM905
    "enumerator expr option envvar confval setting keyword token any".split()
)
_NUMBERED = {"pep": "PEP ", "rfc": "RFC ", "cve": "CVE-", "cwe": "CWE-"}
_ADDRESSES = {
    "pep": "https://peps.python.org/pep-{:0>4}/",
    "rfc": "https://datatracker.ietf.org/doc/html/rfc{}",
}


def role_of(reference: Reference) -> str:
    """Without its domain: "func" for :py:func:."""
    return reference.role.rpartition(":")[2].removesuffix("-reference")


def plain_label(reference: Reference) -> str:
    role, target = role_of(reference), reference.target.removeprefix("!")
    if reference.title:
        return reference.title
    if role in _NUMBERED:
        return _NUMBERED[role] + (target.partition("#")[0].lstrip("0") or "0")
    if role in OBJECT_ROLES:
        name = target.rpartition(".")[2] if target.startswith("~") else target
        name = name.lstrip("~.")
        return f"{name}()" if role in ("func", "meth") and not name.endswith(")") else name
    return f"#{target}" if target.isdecimal() and re.search("issue|pr$|pull|bug", role) else target


def label_of(reference: Reference) -> str:
    is_code = role_of(reference) in OBJECT_ROLES
    return (writing.code_span if is_code else writing.escaped)(plain_label(reference))


def shown_alone(reference: Reference) -> str:
    number, mark, anchor = reference.target.partition("#")
    if (pattern := _ADDRESSES.get(role_of(reference))) and number.isdecimal():
        return writing.link(label_of(reference), pattern.format(number) + mark + anchor)
    return label_of(reference)
