"""Typed links: the relations, and the ways of writing one in a sentence."""

import re
from dataclasses import dataclass

# Each relation, and how it reads from its target's side.
RELATIONS = {
    "grounds": "grounded by",
    "extends": "extended by",
    "contradicts": "contradicted by",
    "supersedes": "superseded by",
    "implements": "implemented by",
    "derived-from": "source of",
    "part-of": "contains",
    "depends-on": "needed by",
    "see-also": "see also",
}
_INVERSES = {
    "grounded-by": "grounds",
    "extended-by": "extends",
    "contradicted-by": "contradicts",
    "superseded-by": "supersedes",
    "implemented-by": "implements",
}
RELATION_LABELS = (*RELATIONS, *_INVERSES)

_LABEL = "|".join(label.replace("-", "[- ]") for label in RELATION_LABELS)
_BEFORE_LINK = re.compile(rf"\s*({_LABEL})\s*:{{0,2}}\s*", re.IGNORECASE)
_AFTER_LINK = re.compile(rf"\s*[—–-]+\s*({_LABEL})\s*:\s*(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Relation:
    name: str
    # True for "superseded by": the relation runs from the link's target to its page.
    inverse: bool = False
    reason: str = ""

    @property
    def label(self) -> str:
        return RELATIONS[self.name] if self.inverse else self.name.replace("-", " ")


def relation_named(label: str, reason: str = "") -> Relation | None:
    name = label.strip().lower().replace(" ", "-")
    if name in _INVERSES:
        return Relation(_INVERSES[name], inverse=True, reason=reason)
    return Relation(name, reason=reason) if name in RELATIONS else None


def relation_around(before: str, after: str) -> Relation | None:
    """Read `extends: LINK — why` or `LINK — extends: why` from the rest of the link's line."""
    if match := _BEFORE_LINK.fullmatch(before):
        return relation_named(match[1], after.strip(" —–-:,."))
    if not before.strip() and (match := _AFTER_LINK.match(after)):
        return relation_named(match[1], match[2].strip())
    return None
