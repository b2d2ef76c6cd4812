from collections.abc import Sequence

from kb.models import Artifact, Citation, Link, Revision
from kb.workshop.items import KIND


def workshop_titles(links: Sequence[Link], citations: Sequence[Citation]) -> list[str]:
    """Of the workshop items that these lead to. Citations loaded with their pages cost no query."""
    pages = [link.target for link in links if link.target]
    unloaded = []
    for citation in citations:
        revision = citation.cited_revision if Citation.cited_revision.is_cached(citation) else None
        if revision and Revision.artifact.is_cached(revision):
            pages.append(revision.artifact)
        elif citation.cited_revision_id:
            unloaded.append(citation.cited_revision_id)
    if unloaded:
        pages += Artifact.objects.filter(kind=KIND, revisions__in=unloaded).defer("body")
    return list(dict.fromkeys(p.title for p in pages if p.kind == KIND and not p.trashed_at))
