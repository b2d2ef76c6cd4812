"""The steps that every action on an artifact shares. They check no permission."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from kb.access import Actor, get_visible
from kb.actions.audit import record_event
from kb.actions.following_contradictions import follow_edit
from kb.actions.notifications import page_was_written
from kb.actions.use import let_weights_compile
from kb.content import Content, one_line
from kb.jobs.pausing import stop_if_paused
from kb.linking.citations import recheck_against
from kb.linking.drafts import draft_references
from kb.linking.inheriting import inherit
from kb.linking.names import names_of_artifact
from kb.linking.repair import bind_red_links
from kb.models import Artifact, Change, Citation, Link, Revision, Snapshot, Via
from kb.redaction.guard import guarded_content
from kb.search.indexing import index_artifact
from kb.stamps import NO_STAMP, Stamp, Version
from kb.transcripts.uses import follow_status, note_uses
from kb.workshop.dependencies import refuse_cycles

LONGEST_SUMMARY = 300
_TAKE_TURN = """
    UPDATE kb_space SET changed_at = clock_timestamp(),
        reshaped_at = CASE WHEN %s THEN reshaped_at ELSE clock_timestamp() END
    WHERE id = %s
"""


def lock_space(space_id: int, *, keeps_listings: bool = False) -> None:
    """Writes to one space take turns, until their transactions end.

    A save reaches other pages: it heals their links, rechecks their citations and supersedes
    them. Locking those one by one would deadlock, and would miss rows not yet committed.
    Taking the turn also ends whatever any process has cached about the space. With
    `keeps_listings` that spares the tree, the pages' names and the counts of kinds and tags, until
    `changing` sees a change to how a page is listed.
    """
    with connection.cursor() as cursor:
        cursor.execute(_TAKE_TURN, [keeps_listings, space_id])
    stop_if_paused()


def lock_artifact(
    actor: Actor, artifact_id: str, *, with_trash: bool = False, keeps_listings: bool = False
) -> Artifact:
    artifacts = Artifact.objects.visible_to(actor, with_trash=with_trash)
    space_id = get_visible(artifacts.only("space_id"), "page", pk=artifact_id).space_id
    lock_space(space_id, keeps_listings=keeps_listings)
    return get_visible(artifacts.select_for_update(no_key=True), "page", pk=artifact_id)


def state_of(artifact: Artifact) -> dict[str, Any]:
    """What can change without a revision."""
    return {
        "status": str(artifact.status),
        "approved_id": artifact.approved_id,
        "parent_id": artifact.parent_id,
        "position": artifact.position,
        "is_trashed": artifact.trashed_at is not None,
        "left_source": artifact.left_source,
    }


@contextmanager
def changing(actor: Actor, artifact: Artifact, action: str) -> Iterator[None]:
    """Save what the block does to a locked or new artifact, with all that follows from it."""
    assert transaction.get_connection().in_atomic_block
    head_id = artifact.head_id
    state = state_of(artifact) if head_id else {}
    reachable_as = set() if artifact.trashed_at else set(artifact.names)
    evidence, listed = _citable_text(artifact), _as_listed(artifact)
    yield
    if artifact.head_id == head_id and state_of(artifact) == state:
        return
    if artifact.approved and artifact.approved_id != state.get("approved_id"):
        artifact.approved.require_not_hidden()
    artifact.names = names_of_artifact(artifact)
    artifact.save()
    if artifact.approved_id != state.get("approved_id"):
        let_weights_compile(artifact.space_id)
    if head_id and artifact.status != state["status"] and follow_status(artifact):
        reachable_as = set()
    index_artifact(artifact)
    if head_id:
        _follow_text_and_listing(artifact, evidence, listed)
    if artifact.head_id != head_id:
        page_was_written(actor, artifact)
    if head_id and (artifact.head_id, artifact.approved_id) != (head_id, state["approved_id"]):
        follow_edit(actor, artifact)
    if actor.changeset:
        _record_change(actor, artifact, head_id, state)
    is_newly_approved = artifact.approved_id not in (None, state.get("approved_id"))
    record_event(
        actor,
        action,
        artifact,
        space_id=artifact.space_id,
        version=artifact.version,
        status=str(artifact.status),
        approved_version=artifact.approved.version
        if artifact.approved and is_newly_approved
        else None,
    )
    # An import binds all its links at the end, once every file has its page.
    new_names = set(artifact.names) - reachable_as
    if new_names and not artifact.trashed_at and actor.via != Via.IMPORT:
        bind_red_links(artifact.space_id, names=sorted(new_names))


def write_revision(
    actor: Actor,
    artifact: Artifact,
    content: Content,
    *,
    summary: str = "",
    snapshot: Snapshot | None = None,
    restoring: Revision | None = None,
    donors: Sequence[Revision] = (),
    stamp: Stamp = NO_STAMP,
    past: Sequence[Version] = (),
) -> Revision:
    """Make `content` the head. Call it inside `changing`.

    Links that only the revision `restoring` has get back the targets that they had there.
    Text from `donors` keeps their targets and pins, whatever the head has.
    An import gives the `stamp` that its source has, and the versions that led up to it there.
    """
    content, summary = guarded_content(content, summary)
    references = draft_references(
        artifact, content, resolve=actor.via != Via.IMPORT, restoring=restoring, writer=actor
    )
    inherit(references, donors)
    for name, value in content.as_dict().items():
        setattr(artifact, name, value)
    # An import or an undo records what was already so.
    if actor.via != Via.IMPORT and not (actor.changeset and actor.changeset.kind == "undo"):
        refuse_cycles(artifact, references.links)
    is_going_back = any(one.artifact_id == artifact.pk and one != artifact.head for one in donors)
    artifact.version += len(past) + 1
    artifact.updated_at = timezone.now()
    if artifact.head_id is None:
        artifact.save()
    Revision.objects.bulk_create(past_revisions(actor, artifact, content, past), batch_size=100)
    revision = new_revision(actor, artifact, content, artifact.version, stamp, summary)
    revision.snapshot = snapshot
    revision.save(force_insert=True)
    artifact.head = revision
    rows: list[Link | Citation] = [*references.links, *references.citations]
    for row in rows:
        row.revision = revision
    Link.objects.bulk_create(references.links, batch_size=1000)
    Citation.objects.bulk_create(references.citations, batch_size=1000)
    note_uses(actor, artifact, content.as_dict())
    if is_going_back:
        _recheck_citations(revision)
    return revision


def new_revision(
    actor: Actor,
    artifact: Artifact,
    content: Content,
    version: int,
    stamp: Stamp,
    summary: str = "",
) -> Revision:
    return Revision(
        **content.as_dict(),
        artifact=artifact,
        version=version,
        author=actor.user,
        token=actor.token,
        via=actor.via,
        changeset=actor.changeset,
        summary=one_line(stamp.summary or summary, "The summary", LONGEST_SUMMARY),
        source_author=stamp.author,
        source_date=stamp.date,
    )


def past_revisions(
    actor: Actor, artifact: Artifact, content: Content, past: Sequence[Version]
) -> list[Revision]:
    """Unsaved, and numbered up to the page's own version."""
    revisions = []
    for number, version in enumerate(past, start=artifact.version - len(past)):
        then = replace(content, body=version.body)
        revisions.append(new_revision(actor, artifact, then, number, version.stamp))
        revisions[-1].is_from_history = True
    return revisions


def _recheck_citations(revision: Revision) -> None:
    """An old version's verdicts were left behind when their sources changed."""
    citations = revision.citations.all()
    for page in Artifact.objects.filter(pk__in=citations.values("cited_revision__artifact")):
        recheck_against(citations.filter(cited_revision__artifact=page), _citable_text(page))
    for read in Snapshot.objects.filter(pk__in=citations.values("snapshot")).defer("text"):
        readings = Snapshot.objects.filter(source_id=read.source_id, path=read.path)
        if current := readings.filter(is_current=True).first():
            recheck_against(citations.filter(snapshot=read), current.text)


def _follow_text_and_listing(page: Artifact, text: str, listed: tuple[object, ...]) -> None:
    """Those that it had before."""
    if _as_listed(page) != listed:
        lock_space(page.space_id)
    if _citable_text(page) != text:
        citing = Citation.objects.in_use().filter(cited_revision__artifact=page)
        recheck_against(citing, _citable_text(page))


def _as_listed(page: Artifact) -> tuple[object, ...]:
    where = page.parent_id, page.position, page.trashed_at
    sort = page.kind, page.status, page.is_report, page.is_folder, tuple(page.tags)
    return *where, *sort, page.title, *page.aliases


def _citable_text(artifact: Artifact) -> str:
    return "" if artifact.trashed_at else artifact.body


def _record_change(
    actor: Actor, artifact: Artifact, head_id: int | None, state: dict[str, Any]
) -> None:
    after = {"revision_after_id": artifact.head_id, "state_after": state_of(artifact)}
    earlier = Change.objects.filter(changeset=actor.changeset, artifact=artifact)
    if head_id is None or not earlier.update(**after):
        assert actor.changeset
        Change.objects.create(
            changeset=actor.changeset,
            artifact=artifact,
            revision_before_id=head_id,
            state_before=state,
            **after,
        )
