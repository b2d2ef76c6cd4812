"""An import's new pages, many to a statement.

It stores what `create_artifact` would for an import, with a quarter of the queries. A new page has
no watchers, citers or approval, and an import binds its links afterwards.
"""

from collections.abc import Sequence
from functools import cached_property

from django.db import connection, transaction
from django.utils import timezone

from kb.access import Actor, require_role
from kb.actions.approval import checked_status
from kb.actions.audit import new_event
from kb.actions.tree import checked_parent, checked_position, is_in_tree
from kb.actions.writing import lock_space, new_revision, past_revisions, state_of
from kb.analysis import Analysis
from kb.content import Content, checked
from kb.contracts.definitions import Contract, contracts_of
from kb.errors import InvalidInput, NotAllowed
from kb.linking.drafts import draft_references
from kb.linking.names import names_of_artifact
from kb.models import (
    Artifact,
    AuditEvent,
    Change,
    Citation,
    Link,
    Rejection,
    Revision,
    Role,
    Snapshot,
    Source,
    Status,
    Via,
)
from kb.review import fingerprints
from kb.search.entries import NewEntry, save_entries
from kb.search.indexing import entries_of_new_artifact, language_of
from kb.stamps import NO_STAMP, Stamp, Version

_ROWS_AT_ONCE = 500


class NewPages:
    """Use it within one transaction, and `save` it before that ends."""

    def __init__(self, *, actor: Actor, source: Source) -> None:
        require_role(actor, source.space_id, Role.EDITOR, "import")
        if actor.via != Via.IMPORT or actor.changeset is None:
            raise NotAllowed("Only an import adds pages in bulk.")
        assert transaction.get_connection().in_atomic_block
        lock_space(source.space_id)
        self._actor, self._source, self._changeset = actor, source, actor.changeset
        self._language = language_of(source.space_id)
        # What would go under each of these pages goes under its value.
        self._parents: dict[str | None, str | None] = {None: None}
        self._pages: list[Artifact] = []
        self._revisions: list[Revision] = []
        self._links: list[Link] = []
        self._citations: list[Citation] = []
        self._entries: list[NewEntry] = []

    def add(
        self,
        content: Content,
        *,
        status: Status,
        parent_id: str | None,
        position: int,
        path: str,
        snapshot: Snapshot | None = None,
        stamp: Stamp = NO_STAMP,
        past: Sequence[Version] = (),
        analysis: Analysis | None = None,
    ) -> Artifact:
        """Raises InvalidInput for this one page, and keeps nothing of it."""
        actor, space_id, content = self._actor, self._source.space_id, checked(content)
        if content.kind not in self._contracts:
            raise InvalidInput(f"There is no kind {content.kind[:40]!r}.")
        if snapshot and snapshot.space_id != space_id:
            raise InvalidInput("A page's source must be in the page's own space.")
        page = Artifact(
            **content.as_dict(),
            space_id=space_id,
            parent_id=self._parent(parent_id),
            position=checked_position(space_id, parent_id, position),
            status=status if status == Status.STAGED else checked_status(status),
            version=len(past) + 1,
            origin=actor.via,
            owner=actor.user,
            source=self._source,
            path=path,
            updated_at=timezone.now(),
        )
        found = analysis.references if analysis and analysis.text.body == content.body else None
        references = draft_references(page, content, resolve=False, found=found)
        head = new_revision(actor, page, content, page.version, stamp)
        head.snapshot, head.created_at = snapshot, page.updated_at
        self._revisions += [*past_revisions(actor, page, content, past), head]
        page.head, page.names = head, names_of_artifact(page)
        if (
            self._rejected
            and not page.is_folder
            and fingerprints.of_page(content) in self._rejected
        ):
            page.status = Status.REJECTED
        # Now, while its body is still parsed.
        self._entries += entries_of_new_artifact(
            page, language=self._language, contract=self._contracts[page.kind], analysis=analysis
        )
        rows: list[Link | Citation] = [*references.links, *references.citations]
        for row in rows:
            row.revision = head
        self._links += references.links
        self._citations += references.citations
        self._pages.append(page)
        self._parents[page.pk] = page.pk if is_in_tree(page) else page.parent_id
        return page

    def save(self) -> None:
        pages = self._pages
        Revision.objects.bulk_create(self._revisions, batch_size=_ROWS_AT_ONCE)
        Artifact.objects.bulk_create(pages, batch_size=_ROWS_AT_ONCE)
        save_entries(self._entries)
        _copy_links(self._links)
        Citation.objects.bulk_create(self._citations, batch_size=_ROWS_AT_ONCE)
        Change.objects.bulk_create(map(self._change, pages))
        AuditEvent.objects.bulk_create(map(self._event, pages))
        self._pages, self._revisions, self._links, self._citations = [], [], [], []
        self._entries = []

    @cached_property
    def _contracts(self) -> dict[str, Contract]:
        return contracts_of(self._source.space_id)

    @cached_property
    def _rejected(self) -> set[str]:
        rejections = Rejection.objects.filter(space_id=self._source.space_id)
        return {one for many in rejections.values_list("fingerprints", flat=True) for one in many}

    def _parent(self, parent_id: str | None) -> str | None:
        if parent_id not in self._parents:
            parent = checked_parent(self._actor, self._source.space_id, parent_id)
            self._parents[parent_id] = parent.pk if parent else None
        return self._parents[parent_id]

    def _change(self, page: Artifact) -> Change:
        return Change(
            changeset=self._changeset,
            artifact=page,
            revision_after=page.head_revision,
            state_after=state_of(page),
        )

    def _event(self, page: Artifact) -> AuditEvent:
        return new_event(
            self._actor,
            "artifact.created",
            page,
            space_id=page.space_id,
            version=page.version,
            status=str(page.status),
            approved_version=None,
        )


def _copy_links(links: Sequence[Link]) -> None:
    """There are many to a page, and `bulk_create` spends longer on each than PostgreSQL does."""
    columns = [field.attname for field in Link._meta.concrete_fields if not field.primary_key]
    statement = f"COPY kb_link ({', '.join(columns)}) FROM STDIN"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for link in links:
            values = vars(link) | {"revision_id": link.revision.pk}
            copy.write_row([values[column] for column in columns])
