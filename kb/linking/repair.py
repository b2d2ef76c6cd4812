"""Binding references whose targets arrived after they were written."""

from itertools import groupby

from django.db import connection
from django.db.models import Q

from kb.discussion.links import bind_red_comment_links
from kb.linking.citations import pin_citations
from kb.linking.rows import bind_links
from kb.models import Citation, Link


def bind_red_links(space_id: int, *, names: list[str] | None = None) -> None:
    """Those that would accept one of `names`, or else all in the space."""
    is_red = Q(target=None, attachment=None, snapshot=None) | Q(target__trashed_at__isnull=False)
    links = Link.objects.in_use().filter(is_red, artifact__space_id=space_id)
    if names is not None:
        links = links.filter(lookups__overlap=names)
    red = links.select_related("target").defer("target__body").order_by("pk")
    if bound := bind_links(space_id, list(red)):
        _save_targets(bound)
    bind_red_comment_links(space_id, names=names)


def pin_loose_citations(space_id: int) -> None:
    loose = Citation.objects.current().filter(
        artifact__space_id=space_id, cited_revision=None, snapshot=None
    )
    by_page = loose.select_related("artifact").defer("artifact__body").order_by("artifact", "pk")
    for artifact, citations in groupby(by_page, key=lambda citation: citation.artifact):
        for citation in pin_citations(artifact, list(citations)):
            citation.save(update_fields=["cited_revision", "snapshot", "start", "end", "verdict"])


def _save_targets(links: list[Link]) -> None:
    # bulk_update builds a CASE for every value, which takes seconds for one import's links.
    columns = ("id", "target_id", "target_version", "attachment_id", "snapshot_id")
    with connection.cursor() as cursor:
        cursor.execute(
            """
            UPDATE kb_link SET (target_id, target_version, attachment_id, snapshot_id)
                = (new.target_id, new.version, new.attachment_id, new.snapshot_id)
            FROM unnest(%s::bigint[], %s::text[], %s::int[], %s::text[], %s::text[])
                AS new (id, target_id, version, attachment_id, snapshot_id)
            WHERE kb_link.id = new.id
            """,
            [[getattr(link, column) for link in links] for column in columns],
        )
