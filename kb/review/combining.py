"""The text of a merge."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from kb.content import MOST_TAGS, Content
from kb.errors import InvalidInput
from kb.markup.references import find_references
from kb.models import Artifact, Revision, Via

_DEFINED_LABEL = re.compile(r"^ {0,3}\[\^([^\]\s]+)\]:", re.MULTILINE)
# Code comes first, so that a marker inside it is passed over. So is one in a quotation.
_CODE_OR_MARKER = re.compile(
    r"^[ \t]*(?P<fence>```|~~~)(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]*`"
    r"|\[\^(?P<label>[^\]\s]{1,200})\](?P<citation>: *\[\[.*)?",
    re.MULTILINE,
)


def is_generated_entity(page: Artifact) -> bool:
    return page.kind == "entity" and page.origin == Via.DREAM


def combined(keeper: Content, others: Sequence[Revision]) -> Content:
    """The page that stays, then each other page as a section. Their titles become aliases.

    Entity pages join only their names, from which the next dream writes one page.
    """
    sections = [_section(other) for other in others if other.kind != "entity"]
    names = [name for other in others for name in (other.title, *other.aliases)]
    return replace(
        keeper,
        body="\n\n".join(filter(None, [keeper.body.rstrip(), *sections])) + "\n"
        if sections
        else keeper.body,
        tags=_distinct([*keeper.tags, *(tag for other in others for tag in other.tags)]),
        aliases=_distinct(name for name in (*keeper.aliases, *names) if name != keeper.title),
    )


def refuse_lost_citations(merged: Content, parts: Iterable[Content]) -> None:
    kept = {claim.quote or claim.target.key for claim in find_references(merged.body).claims}
    for part in (one for one in parts if one.kind != "entity"):
        for claim in find_references(part.body).claims:
            if (cited := claim.quote or claim.target.key) not in kept:
                raise InvalidInput(
                    f"A merge keeps every citation, but this text drops “{cited[:80]}” "
                    f"from “{part.title}”. Put its marker and its footnote back."
                )


def _section(page: Revision) -> str:
    """Its footnotes get labels of their own, since every page starts at 1."""
    defined = set(_DEFINED_LABEL.findall(page.body))

    def relabel(match: re.Match[str]) -> str:
        if match["label"] not in defined:
            return match[0]
        return f"[^{match['label']}-{page.artifact_id[:4]}]{match['citation'] or ''}"

    body = _CODE_OR_MARKER.sub(relabel, page.body).strip("\r\n").rstrip()
    return f"## {page.title}\n\n{body or page.description}".rstrip()


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))[:MOST_TAGS]
