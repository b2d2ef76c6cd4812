from dataclasses import dataclass

from kb.content import Content
from kb.errors import InvalidInput
from kb.linking.citations import draft_citations, pin_citations
from kb.linking.rows import bind_links, draft_links, mentions_in_fields
from kb.markup.references import find_references
from kb.models import Artifact, Citation, Link

MOST_REFERENCES = 10_000


@dataclass(frozen=True)
class DraftReferences:
    links: list[Link]
    citations: list[Citation]


def draft_references(
    artifact: Artifact, content: Content, *, resolve: bool = True
) -> DraftReferences:
    """The rows that saving `content` would store. A preview uses them too, so the two agree."""
    found = find_references(content.body)
    if len(found.mentions) + len(found.claims) > MOST_REFERENCES:
        raise InvalidInput(f"A page may have at most {MOST_REFERENCES:,} links and citations.")
    links = draft_links(artifact, [*found.mentions, *mentions_in_fields(content.fields)])
    citations = draft_citations(artifact, found.claims)
    if resolve:
        bind_links(artifact.space_id, links)
        pin_citations(artifact, citations)
    return DraftReferences(links, citations)
