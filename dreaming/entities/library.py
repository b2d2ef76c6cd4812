"""The pages of a space that entity pages may quote."""

from typing import Any

from django.db.models import Exists, Func, IntegerField, OuterRef, Q, QuerySet

from dreaming.entities.sources import SourcePage
from ingest.readers.decisions.dates import find_date
from kb.access import Actor
from kb.contracts.definitions import contracts_of
from kb.models import Artifact, Revision, Space, Status, Via

_DATE_FIELDS = ("date", "created", "started", "published")
_LONGEST_STANDING = 24


def source_pages(actor: Actor, space: Space) -> dict[SourcePage, int]:
    """Each with its version. No page's text is fetched."""
    size = Func("body", function="octet_length", output_field=IntegerField())
    pages = _quotable(actor, space).annotate(size=size).order_by("pk")
    columns = ("title", "aliases", "kind", "status", "source_id", "path", "fields", "version")
    return {_source_page(row): row["version"] for row in pages.values("pk", "size", *columns)}


def _source_page(row: Any) -> SourcePage:
    frontmatter = row["fields"].get("frontmatter")
    stated = (frontmatter if isinstance(frontmatter, dict) else {}) | row["fields"]
    stated = {name.lower(): value for name, value in stated.items() if isinstance(value, str)}
    standing = stated.get("recorded_status") or stated.get("status", "")
    return SourcePage(
        id=row["pk"],
        title=row["title"],
        size=row["size"],
        aliases=tuple(row["aliases"]),
        kind=row["kind"],
        superseded=row["status"] == Status.SUPERSEDED,
        origin=f"{row['source_id']}/{row['path']}" if row["source_id"] and row["path"] else "",
        date=find_date(" ".join(stated.get(name, "")[:100] for name in _DATE_FIELDS)),
        standing=standing.lower() if len(standing) <= _LONGEST_STANDING else "",
    )


def _quotable(actor: Actor, space: Space) -> QuerySet[Artifact]:
    contracts = contracts_of(space.pk).values()
    # The store takes an agent's words as evidence only while their page is accepted.
    agent_wrote = Exists(Revision.objects.filter(artifact=OuterRef("pk"), via=Via.AGENT))
    return (
        Artifact.objects.visible_to(actor)
        .without_folders()
        .filter(
            Q(status=Status.ACCEPTED) | (Q(status=Status.SUPERSEDED) & ~agent_wrote),
            space=space,
            origin__in=[Via.PERSON, Via.IMPORT],
            kind__in=[contract.kind for contract in contracts if contract.layer == "library"],
        )
    )
